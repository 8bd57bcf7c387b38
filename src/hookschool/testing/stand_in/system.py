"""The parts of this machine that a project's hooks may read: the system, and installed tools."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

# Beside those that every run may read.
READABLE = tuple(
    Path(name)
    for name in (
        *("/etc", "/opt", "/nix", "/snap", "/sys", "/run/wrappers", "/run/systemd/resolve"),
        *("/Applications", "/Library/Java", "/Library/Application Support/ClaudeCode"),
    )
)
# Root could read these.
SECRET = tuple(map(Path, ("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssl/private")))
_SYSTEM = re.compile(
    r"/(usr(?!/src|/local/src)|s?bin|lib(32|64)?|etc|opt|nix|snap|sys|dev|proc|run|var/run"
    r"|Applications|Library|System|private/(etc|var/(?!folders|tmp)\w+))(/|$)"
)
# Guards name these as places to protect. They hold too much else to be lent for that.
_TOO_WIDE = re.compile(
    r"/(var(/lib|/tmp)?|mnt(/\w)?|media|Volumes|private|root|(home|Users)(/[^/]+)?)?"
)
_IN_THE_HOME = (
    *(".asdf", ".bun", ".deno", ".nvm", ".pyenv", ".rbenv", ".rustup", ".volta", ".nix-profile"),
    *(".local/bin", ".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/mise"),
    *(".local/share/uv/python", ".local/share/uv/tools", ".local/share/fnm", "Library/Python"),
)
_PACKAGE_FOLDERS = (
    *("lib/python*/*-packages", "python*/site-packages", "*/lib/python/site-packages"),
    *("versions/*/lib/python*/site-packages", "installs/python/*/lib/python*/site-packages"),
)


def is_system(path: Path) -> bool:
    return bool(_SYSTEM.match(str(path)))


def may_be_lent(path: Path) -> bool:
    is_plain = os.path.isfile(path) or os.path.isdir(path)
    return is_plain and not is_system(path) and not _TOO_WIDE.fullmatch(str(path))


def toolchains(home: Path, search_path: str) -> Iterator[Path]:
    """Where programs are installed. They are too big to copy."""
    yield from (home / name for name in _IN_THE_HOME)
    for folder in filter(Path.is_absolute, map(Path, search_path.split(os.pathsep))):
        yield _installation_of(folder, home) or folder
        if not is_system(folder) or folder.parent.name == "local":
            for program in _behind_links(folder):
                yield _installation_of(program.parent, home) or program


def _installation_of(folder: Path, home: Path) -> Path | None:
    has_more = folder.name == "shims" or (
        folder.name == "bin" and os.path.isdir(folder.parent / "lib")
    )
    return folder.parent if has_more and folder.parent not in (home, home / ".local") else None


def _behind_links(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [Path(os.path.realpath(each)) for each in os.scandir(folder) if each.is_symlink()]
    return []


def editable_sources(toolchains: Iterable[Path], project: Path) -> Iterator[str]:
    """The project's folders from which an editable install in one of these imports."""
    inside = re.compile(rf"{re.escape(str(project))}(?:/[^\n'\"]*)?(?=['\"]|$)", re.MULTILINE)
    for top in (*toolchains, Path("/usr/local"), Path("/opt/homebrew")):
        for folder in (folder for each in _PACKAGE_FOLDERS for folder in top.glob(each)):
            for file in (*folder.glob("*.pth"), *folder.glob("__editable__*.py")):
                with suppress(OSError, UnicodeError):
                    named = inside.findall(file.read_text(encoding="utf-8"))
                    # A finder names each package itself, and not the folder that holds it.
                    yield from named if file.suffix == ".pth" else map(os.path.dirname, named)
