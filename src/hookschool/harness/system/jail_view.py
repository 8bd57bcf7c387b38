"""Which of this machine's files the sandbox shows: the system, Python and the harness."""

import os
import site
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hookschool.harness.binary import claude_binary

_PACKAGE = Path(__file__).parents[2]
_BESIDE_A_CHECKOUTS_SOURCE = ("course.toml", "lessons", "graders", "solutions", "recipes")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ETC = ("alternatives", "group", "hosts", "ld.so.cache", "nsswitch.conf", "passwd")


def installation() -> Iterator[Path]:
    """Where Python, the course's packages and the built-in course are."""
    yield from map(Path, (sys.prefix, sys.base_prefix, str(_PACKAGE), *_package_folders()))
    yield from (_PACKAGE.parents[1] / name for name in _BESIDE_A_CHECKOUTS_SOURCE)


def _package_folders() -> list[str]:
    """With the SDK's, which may be in the user's own folder or come by way of a .pth file."""
    return [*site.getsitepackages(), str(claude_binary().parents[2])]


def _wanted() -> Iterator[Path]:
    yield from map(Path, (*_SYSTEM, sys.executable, *_package_folders()))
    yield from (Path("/etc", name) for name in _ETC)
    # Never a whole prefix: `python -m venv .` makes one of the instructor's own folder.
    for prefix in (sys.prefix, sys.base_prefix):
        yield from (Path(prefix, name) for name in ("lib", "lib64", "pyvenv.cfg"))
    yield from (_PACKAGE / name for name in ("__init__.py", "errors.py", "harness", "knowledge"))


def _unwanted() -> Iterator[Path]:
    """Folders to cover, should they lie inside one that is shown."""
    yield from map(Path, ("/usr/src", "/usr/local/src"))
    yield from (_PACKAGE, _PACKAGE.parents[1] / "solutions", _PACKAGE.parents[1] / "graders")
    for folder in (*site.getsitepackages([sys.base_prefix]), *_package_folders()):
        yield Path(folder, _PACKAGE.name)


def links_to(path: Path) -> Iterator[tuple[Path, str]]:
    """Every link that is followed on the way to an existing path, with its target."""
    for step in (*path.parents, path):
        if step.is_symlink():
            folder, target = step.parent.resolve(), os.readlink(step)
            yield folder / step.name, target
            yield from links_to(folder / target)


@cache
def _plan() -> dict[Path, bool]:
    """Whether each real path is shown. The rest goes by its nearest parent here."""
    shown = {path.resolve(): True for path in _wanted() if path.exists()}
    return {path.resolve(): False for path in _unwanted() if os.path.isdir(path)} | shown


def is_shown(path: Path) -> bool:
    """Whether code in the sandbox can read this real path."""
    return next((_plan()[step] for step in (path, *path.parents) if step in _plan()), False)


@cache
def view_options() -> tuple[str, ...]:
    """Bubblewrap's options for the view, which is read-only. /tmp has to be mounted first."""
    links = dict(link for path in _wanted() if path.exists() for link in links_to(path))
    mounts = {
        path: ["--ro-bind", str(path), str(path)] if shown else ["--tmpfs", str(path)]
        for path, shown in _plan().items()
        if shown != is_shown(path.parent)
    }
    for link, target in links.items():
        if not is_shown(link.parent):
            mounts[link] = ["--symlink", target, str(link)]
    for folder in {folder for path in mounts for folder in path.parents[:-1]} - {Path("/tmp")}:
        if not is_shown(folder):
            # /tmp is writable, but a mount point in it cannot be renamed and replaced.
            kind = "--tmpfs" if folder.parent == Path("/tmp") else "--dir"
            mounts.setdefault(folder, [kind, str(folder)])
    words = [word for path in sorted(mounts) for word in mounts[path]]
    covers = [str(path) for path, (kind, *_) in mounts.items() if kind == "--tmpfs"]
    return (*words, *(word for cover in covers for word in ("--remount-ro", cover)))
