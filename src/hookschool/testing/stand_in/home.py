"""The parts of a user's home that hooks need. The rest of it is never looked into."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hookschool.knowledge.clutter import CLAUDE_RECORDS

_CONFIGURATION = (".gitconfig", ".gitignore", ".gitignore_global", ".config/git", ".tool-versions")
_TOOLCHAINS = (
    *(".asdf", ".bun", ".deno", ".nvm", ".pyenv", ".rbenv", ".rustup", ".volta", ".nix-profile"),
    *(".local/bin", ".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/mise"),
    *(".local/share/uv/python", ".local/share/uv/tools", ".local/share/fnm", "Library/Python"),
)
_PARENTS_OF_STATE = ("", ".cache", ".config", ".local", ".local/share", ".local/state")
_MAX_SUBFOLDERS = 100


def _children(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def configuration(home: Path, user_folder: Path) -> Iterator[Path]:
    yield from (home / name for name in _CONFIGURATION)
    yield from (path for path in _children(user_folder) if path.name not in CLAUDE_RECORDS)


def toolchains(home: Path, search_path: str) -> Iterator[Path]:
    """Where programs are installed. They are too big to copy."""
    yield from (home / name for name in _TOOLCHAINS)
    for folder in filter(Path.is_absolute, map(Path, search_path.split(os.pathsep))):
        has_libraries = folder.name == "bin" and os.path.isdir(folder.parent / "lib")
        is_shared = folder.parent in (home, home / ".local")
        yield folder.parent if has_libraries and not is_shared else folder


def skeleton(home: Path) -> Iterator[Path]:
    """Folders that a hook may take for granted, and write into. They are made empty."""
    for parent in _PARENTS_OF_STATE:
        yield from [path for path in _children(home / parent) if os.path.isdir(path)][
            :_MAX_SUBFOLDERS
        ]
