"""One copy of a stand-in. It serves one run at a time, and is put back as it was in between."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hookschool.harness import Mount, Policy, Translation, remove_tree, transcript_name
from hookschool.knowledge.clutter import CLAUDE_RECORDS
from hookschool.testing.stand_in import system
from hookschool.testing.stand_in.plan import TMP, Contents, is_within

PLACEHOLDER = b"# hookschool keeps this file out of the stand-in, as a credential.\n"
# Reading a file moves its access time on from here, which shows that it was read.
_UNREAD = (0, 10**9)
_CLOCK_GRAIN = 0.02  # seconds by which a file's times may lag
_SHARED_MEMORY = Path("/dev/shm")
# Git's, an editable install's, and the launchers in an environment.
_POINTERS = re.compile(
    r"/(\.git|gitdir|commondir|\.git/config|info/alternates|pyvenv\.cfg|\.?bin/[^/]+"
    r"|[^/]+\.(pth|egg-link)|__editable__[^/]+\.py)$"
)


def _points_somewhere(path: str) -> bool:
    found = _POINTERS.search(path)
    return bool(found) and os.access(path, os.R_OK) and os.path.getsize(path) < 2**20


def _copy_file(path: str, place: str) -> None:
    """With its mode and times. It looks each path up once, where `shutil.copy2` does often."""
    with open(path, "rb", buffering=0) as source, open(place, "xb") as copy:
        status = os.fstat(source.fileno())
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.chmod(copy.fileno(), stat.S_IMODE(status.st_mode))
        os.utime(copy.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))


class Copy:
    """The real `/a/b` is kept at `BASE/a/b`. With mounts, a run sees it at `/a/b` again."""

    def __init__(self, plan: Contents, scratch: Path) -> None:
        self._plan = plan
        self._own = Path(tempfile.mkdtemp(dir=scratch))
        self._base = str(self._own / "root")
        self._made: dict[str, int] = {}  # each file and link, with its time of change
        outermost = (TMP, _SHARED_MEMORY, plan.home, plan.user_folder, plan.root, *plan.given)
        moved = {str(path): f"{self._base}{path}" for path in outermost}
        moved[transcript_name(plan.root)] = transcript_name(moved[str(plan.root)])
        # From real paths to those that a run sees.
        self.names = {} if plan.in_place else moved | {str(path): str(path) for path in plan.lent}
        self._translation = Translation(self.names)
        self._contents = plan.altered | ({} if plan.in_place else self._with_new_paths())
        self._contents = {k: self._translation.data(v) for k, v in self._contents.items()}
        self._files = list(dict.fromkeys([*plan.copied.files, *plan.withheld, *self._contents]))
        self._links = plan.copied.links | ({} if plan.in_place else self._links_to_the_lent())
        self._folders = {
            "",
            str(TMP),
            str(_SHARED_MEMORY),
            str(plan.home),
            *plan.copied.folders,
            *map(str, plan.overlaid),
        }
        for path in (*self._folders, *self._files, *self._links):
            while (path := path.rpartition("/")[0]) not in self._folders:
                self._folders.add(path)
        self._folders -= {"/", *self._links}
        behind_links = tuple(f"{link}/" for link in self._links.keys() - plan.copied.links)
        self._folders = {path for path in self._folders if not path.startswith(behind_links)}
        self.notices_reads = self._notices_reads()

    @property
    def differing(self) -> list[str]:
        """The files and links whose content is not the real one."""
        links = self._plan.copied.links.items()
        moved = [link for link, way in links if str(self._way_for(link, way)) != way]
        return [*self._plan.withheld, *self._contents, *moved]

    def seen(self, path: Path) -> Path:
        """Where a run finds this real path."""
        folder = next((up for up in (path, *path.parents) if str(up) in self.names), None)
        return Path(self.names[str(folder)], path.relative_to(folder)) if folder else path

    def real_name(self, seen: Path) -> str:
        """How the record of a run spells a path that the run saw."""
        back = {new: old for old, new in self.names.items()}
        return Translation(back, unique=True).text(str(seen))

    def policy(self, ports: Sequence[int], network: bool) -> Policy:
        plan = self._plan
        readable = (*system.READABLE, *plan.lent)
        policy = Policy(readable, system.SECRET, ports=tuple(ports), network=network)
        if plan.in_place:
            return replace(policy, mounts=tuple(self._mounts()))
        real = (plan.home, plan.user_folder, *plan.given)
        return replace(policy, hidden=(*system.SECRET, *real), writable=(Path(self._base),))

    def _mounts(self) -> list[Mount]:
        plan = self._plan
        covered = dict.fromkeys([TMP, _SHARED_MEMORY, plan.home, plan.user_folder])
        mounts = [Mount("cover", self._kept(path), path) for path in covered]
        for path in plan.given:
            if path in plan.overlaid:
                work = self._own / "work" / str(plan.overlaid.index(path))
                mounts.append(Mount("overlay", self._kept(path), path, work))
            elif path.is_dir() and not path.is_symlink():
                mounts.append(Mount("copy", self._kept(path), path))
        return mounts

    def restore(self) -> None:
        plan = self._plan
        # The kernel leaves marks of its own on an overlay's folders, so those start afresh.
        for folder in filter(
            os.path.lexists, [self._own / "work", *map(self._kept, plan.overlaid)]
        ):
            remove_tree(folder)
        for number in range(len(plan.overlaid)):
            (self._own / "work" / str(number)).mkdir(parents=True)
        os.makedirs(self._base, exist_ok=True)
        intact = self._remove_changes()
        for path in sorted(self._folders - intact - {""}):
            os.mkdir(self._base + path)
        for path in (path for path in (*self._files, *self._links) if path not in intact):
            with suppress(FileNotFoundError, PermissionError):  # it is no use to a hook either
                self._make(path, self._base + path)
                self._made[path] = os.lstat(self._base + path).st_ctime_ns

    def withheld_but_read(self) -> list[Path]:
        """Not those that the run wrote first, since they are its own."""
        found = []
        for path in sorted(self._plan.withheld):
            with suppress(OSError):
                status = os.lstat(self._base + path)
                if status.st_mtime_ns == _UNREAD[1] and status.st_atime_ns != _UNREAD[0]:
                    found.append(Path(path))
        return found

    def has(self, path: Path) -> bool:
        shown = [*self._plan.overlaid, *self._plan.lent]
        return os.path.lexists(self._kept(path)) or is_within(path, shown)

    def stands_for(self, folder: Path) -> bool:
        """Whether a run finds all that is in this real folder, or one that is left empty for it."""
        return (self.has(folder) and folder.parent != Path("/")) or system.is_system(folder)

    def stayed_the_same(self, since: float, traces: Sequence[str]) -> bool:
        """Whether nothing but Claude Code's own records has changed.

        It keeps touching the home and its own folder, so there the run's `traces` have to tell.
        """
        plan = self._plan
        own = {str(plan.user_folder / name) for name in (*CLAUDE_RECORDS, "plugins/store")}
        own |= {str(plan.home / name) for name in (".claude.json", ".cache/claude-cli-nodejs")}
        if any(path not in own and "/.claude.json." not in path for path in traces):
            return False
        busy = {str(plan.home), str(plan.user_folder), str(plan.user_folder / "plugins")}
        return all(
            path in busy or "/.claude.json." in path or status.st_ctime < since - _CLOCK_GRAIN
            for path, status in self._entries("", own)
        )

    def _entries(self, folder: str, ignored: set[str]) -> Iterator[tuple[str, os.stat_result]]:
        for entry in list(os.scandir(self._base + folder)):
            if (path := f"{folder}/{entry.name}") not in ignored:
                yield path, entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    yield from self._entries(path, ignored)

    def _remove_changes(self) -> set[str]:
        """Returns what is left."""
        intact, waiting = set(), [""]
        while waiting:
            folder = waiting.pop()
            os.chmod(self._base + folder, 0o755)
            for entry in list(os.scandir(self._base + folder)):
                path = f"{folder}/{entry.name}"
                if entry.is_dir(follow_symlinks=False) and path in self._folders:
                    waiting.append(path)
                elif path in self._plan.withheld or (
                    self._made.get(path) != entry.stat(follow_symlinks=False).st_ctime_ns
                ):
                    remove_tree(entry.path)
                    continue
                intact.add(path)
        return intact

    def _make(self, path: str, place: str) -> None:
        if path in self._plan.withheld:
            Path(place).write_bytes(PLACEHOLDER)
            os.utime(place, ns=_UNREAD)
        elif path in self._contents:
            Path(place).write_bytes(self._contents[path])
            with suppress(FileNotFoundError):
                shutil.copymode(path, place)
        elif way := self._links.get(path):
            os.symlink(self._way_for(path, way), place)
        else:
            _copy_file(path, place)

    def _links_to_the_lent(self) -> dict[str, str]:
        """For programs that find a toolchain by way of $HOME, as the shims of asdf do."""
        plan = self._plan
        return {
            str(path): str(path)
            for path in plan.lent
            if is_within(path, [plan.home, *plan.given])
            and not is_within(path, set(plan.lent) - {path})
            and not any(given.is_relative_to(path) for given in plan.given)
        }

    def _way_for(self, link: str, way: str) -> Path | str:
        if self._plan.in_place:
            return way
        target = Path(os.path.normpath(os.path.join(os.path.dirname(link), way)))
        is_inside = self.seen(target) != target
        return way if is_inside and not os.path.isabs(way) else self.seen(target)

    def _with_new_paths(self) -> dict[str, bytes]:
        """Hooks, settings and tools' own pointers that would lead back to the real folders."""
        plan, found = self._plan, {}
        for path in plan.copied.files:
            if (path in plan.sources or _points_somewhere(path)) and path not in plan.withheld:
                data = plan.altered.get(path) or Path(path).read_bytes()
                if b"\0" not in data and self._translation.data(data) != data:
                    found[path] = data
        return found

    def _notices_reads(self) -> bool:
        trial = self._own / "trial"
        trial.write_bytes(PLACEHOLDER)
        os.utime(trial, ns=_UNREAD)
        trial.read_bytes()
        return trial.stat().st_atime_ns != _UNREAD[0]

    def _kept(self, path: Path) -> Path:
        return Path(f"{self._base}{path}")
