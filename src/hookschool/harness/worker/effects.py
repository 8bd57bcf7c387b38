"""Watch what a run changes: the project's files and the remote."""

import base64
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hookschool.harness.evidence.raw import FileState, Snapshot
from hookschool.harness.files import MAX_FILE_BYTES, MAX_FILES, read_plain, walk
from hookschool.harness.site import Site
from hookschool.harness.worker.stage import Stage

MAX_RECORDED_BYTES = 24 * 2**20

# The time of the last change is one that no program can set back.
_Signature = tuple[int, int, int, int, int]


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
        self._seen: dict[str, _Signature] = {}
        self._given_home: dict[str, tuple[Path, _Signature]] = {}
        self._room = MAX_RECORDED_BYTES

    def snapshot(self, with_home: bool = False) -> int:
        paths = dict(_with_signatures(self._watched(with_home)))
        now = {name: signature for name, (_, signature) in paths.items()}
        changed: dict[str, FileState | None] = dict.fromkeys(self._seen.keys() - now.keys())
        for name, (path, signature) in paths.items():
            if self._seen.get(name) != signature:
                changed[name] = {"data": self._content(path), "mode": signature[0]}
        self._seen = now
        moved = self._stage.remote.rewind() if self._stage.remote else False
        touched = [*changed, *self._touched_in_home()]
        self.snapshots.append({"files": changed, "touched": touched, "remote_moved": moved})
        return len(self.snapshots) - 1

    def _touched_in_home(self) -> list[str]:
        """Among the files that it had at the first snapshot."""
        before = self._given_home
        paths = {name: path for name, (path, _) in before.items()}
        if not self.snapshots and not self._site:
            paths = _listing(self._stage.home, self._home_folder)
        self._given_home = dict(_with_signatures(paths))
        return [name for name in before if self._given_home.get(name) != before[name]]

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
