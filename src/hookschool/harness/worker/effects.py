"""Watch what a run changes: the project's files and the remote."""

import base64
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hookschool.harness.evidence.raw import FileState, Snapshot
from hookschool.harness.files import MAX_FILE_BYTES, MAX_FILES, read_plain, walk
from hookschool.harness.site import Site
from hookschool.harness.worker.stage import Stage
from hookschool.harness.worker.writes import Writes

MAX_RECORDED_BYTES = 24 * 2**20

# The time of the last change is one that no program can set back.
_Signature = tuple[int, int, int, int, int]
_Found = dict[str, tuple[Path, _Signature]]


def _listing(folder: Path, prefix: str) -> dict[str, Path]:
    paths = islice(walk(folder), 4 * MAX_FILES)
    return {prefix + path.relative_to(folder).as_posix(): path for path in paths}


def _with_signatures(paths: Mapping[str, Path]) -> Iterator[tuple[str, tuple[Path, _Signature]]]:
    for name, path in paths.items():
        with suppress(OSError):
            status = path.lstat()
            times = (status.st_mtime_ns, status.st_ctime_ns)
            yield name, (path, (status.st_mode, status.st_size, status.st_ino, *times))


class Effects:
    """Each snapshot holds only what changed since the one before."""

    def __init__(self, stage: Stage, home_folder: str, site: Site | None = None) -> None:
        self.snapshots: list[Snapshot] = []
        self._stage = stage
        self._home_folder = home_folder
        self._site = site
        self._seen: _Found = {}
        self._given_home: _Found = {}
        self._writes = Writes([])
        self._room = MAX_RECORDED_BYTES

    def snapshot(self, with_home: bool = False) -> int:
        before, home_before = self._seen, self._given_home
        self._seen = dict(_with_signatures(self._watched(with_home)))
        self._given_home = dict(_with_signatures(self._first_files_of_home()))
        changed: dict[str, FileState | None] = dict.fromkeys(before.keys() - self._seen.keys())
        for name, (path, signature) in self._seen.items():
            if before.get(name) != (path, signature):
                changed[name] = {"data": self._content(path), "mode": signature[0]}
        in_home = [name for name in home_before if self._given_home.get(name) != home_before[name]]
        needless = self._needless_chmods(before | home_before, self._seen | self._given_home)
        touched = [name for name in (*changed, *in_home) if name not in needless]
        moved = self._stage.remote.rewind() if self._stage.remote else False
        self.snapshots.append({"files": changed, "touched": touched, "remote_moved": moved})
        return len(self.snapshots) - 1

    def _first_files_of_home(self) -> dict[str, Path]:
        if not self.snapshots and not self._site:
            return _listing(self._stage.home, self._home_folder)
        return {name: path for name, (path, _) in self._given_home.items()}

    def _needless_chmods(self, before: _Found, now: _Found) -> set[str]:
        """The scripts that nothing has written to, and that differ only in their time of change."""
        if not self.snapshots and not self._site:
            self._writes = Writes(path for path, (mode, *_) in now.values() if mode & stat.S_IXUSR)
        unwritten = self._writes.unwritten()
        return {
            name
            for name, (path, signature) in now.items()
            if path in unwritten and name in before and before[name][1][:-1] == signature[:-1]
        }

    def _watched(self, with_home: bool) -> dict[str, Path]:
        if self._site:
            recorded = self._site.recorded.items()
            return {name: Path(os.path.realpath(path)) for name, path in recorded}
        paths = _listing(self._stage.project, "")
        if with_home:  # Claude Code writes there all the time, so it is read once, at the end
            paths |= _listing(self._stage.home, self._home_folder)
        return paths

    def _content(self, path: Path) -> str:
        data = read_plain(path, min(MAX_FILE_BYTES, self._room))
        self._room -= len(data)
        return base64.b64encode(self._stage.neutral.data(data)).decode()
