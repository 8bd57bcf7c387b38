"""The parts of a user's home that hooks need. The rest of it is never looked into."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hookschool.knowledge.clutter import CLAUDE_RECORDS

_CONFIGURATION = (".gitconfig", ".gitignore", ".gitignore_global", ".config/git", ".tool-versions")
_PARENTS_OF_STATE = ("", ".cache", ".config", ".local", ".local/share", ".local/state")
_MAX_SUBFOLDERS = 100


def _children(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def configuration(home: Path, user_folder: Path) -> Iterator[Path]:
    yield from (home / name for name in _CONFIGURATION)
    yield from (path for path in _children(user_folder) if path.name not in CLAUDE_RECORDS)


def skeleton(home: Path) -> Iterator[Path]:
    """Folders that a hook may take for granted, and write into. They are made empty."""
    for parent in _PARENTS_OF_STATE:
        yield from [path for path in _children(home / parent) if os.path.isdir(path)][
            :_MAX_SUBFOLDERS
        ]
