"""Which of this machine's files a policy shows."""

import os
import site
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hookschool.harness.binary import claude_binary
from hookschool.harness.sandbox.policy import Policy

_PACKAGE = Path(__file__).parents[2]
_CHECKOUT = _PACKAGE.parents[1]
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/run/current-system"),
    *("/home/linuxbrew/.linuxbrew", "/opt/homebrew"),
    *("/System", "/Library/Apple", "/Library/Developer", "/Library/Frameworks"),
    *("/Applications/Xcode.app", "/private/var/select", "/private/var/db/timezone"),
    *("/private/var/db/dyld", "/private/var/db/xcode_select_link"),
)
# What programs read when they start. The rest of /etc may hold this machine's secrets.
_ETC = (
    *("alternatives", "gai.conf", "gitattributes", "group", "host.conf", "hosts", "ld.so.cache"),
    *("localtime", "magic", "mime.types", "nsswitch.conf", "os-release", "passwd", "perl"),
    *("python3*", "ssl/openssl.cnf", "terminfo", "bash.bashrc"),
)
_WITH_ANSWERS = ("built_in", "own_course", "authoring/template")
# In a checkout, what `hookschool adopt` needs when a lesson starts it inside a run.
_RECIPES = ("recipes", "course.toml")


def package_folders() -> list[str]:
    """With the SDK's, which may be in the user's own folder or come by way of a .pth file."""
    return [*site.getsitepackages(), str(claude_binary().parents[2])]


def _wanted() -> Iterator[Path]:
    yield from map(Path, (*_SYSTEM, sys.executable, *package_folders(), str(_PACKAGE)))
    if _PACKAGE.parent == _CHECKOUT / "src":  # Python lists a folder to import from it
        yield _PACKAGE.parent
    yield from (path for name in _ETC for path in Path("/etc").glob(name))
    # Never a whole prefix: `python -m venv .` makes one of the instructor's own folder.
    for prefix in (sys.prefix, sys.base_prefix):
        yield from (Path(prefix, name) for name in ("lib", "lib64", "pyvenv.cfg", "Python"))
    for course in (_CHECKOUT, _PACKAGE / "built_in"):
        yield from (course / name for name in _RECIPES)


def _unwanted() -> Iterator[Path]:
    """Folders to hide, should they lie inside one that is shown."""
    yield from map(Path, ("/usr/src", "/usr/local/src", "/System/Volumes/Data"))
    yield from (_CHECKOUT / name for name in ("solutions", "graders", "tests"))
    others = (*site.getsitepackages([sys.base_prefix]), *package_folders())
    for package in (_PACKAGE, *(Path(folder, _PACKAGE.name) for folder in others)):
        yield from (package / name for name in _WITH_ANSWERS)


def links_to(path: Path) -> Iterator[tuple[Path, str]]:
    """Every link that is followed on the way to an existing path, with its target."""
    for step in (*path.parents, path):
        if step.is_symlink():
            folder, target = step.parent.resolve(), os.readlink(step)
            yield folder / step.name, target
            yield from links_to(folder / target)


class View:
    def __init__(self, readable: tuple[Path, ...], hidden: tuple[Path, ...]) -> None:
        self.wanted = list(filter(os.path.exists, (*_wanted(), *readable)))
        unwanted = filter(os.path.exists, (*_unwanted(), *hidden))
        # Whether each real path is shown, parents first. The rest goes by its nearest parent here.
        marks = {path.resolve(): True for path in self.wanted}
        marks |= {path.resolve(): False for path in unwanted}
        self.marks = dict(sorted(marks.items()))

    def shows(self, path: Path) -> bool:
        return next((self.marks[up] for up in (path, *path.parents) if up in self.marks), False)


_views = cache(View)


def view_of(policy: Policy) -> View:
    return _views(policy.readable, policy.hidden)


def is_shown(path: Path) -> bool:
    """Whether an answer can read this real path."""
    return view_of(Policy()).shows(path)
