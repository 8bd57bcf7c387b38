"""A small project held in memory: relative paths, their bytes and their run bits."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAX_FILES = 500
MAX_FILE_BYTES = 2 * 2**20
MAX_TREE_BYTES = 10 * 2**20
# The ending of a file that `write_whole` has not put in place yet.
UNFINISHED = ".hookschool-part"

# What editors and tools leave beside an answer.
CLUTTER = frozenset(
    {
        ".DS_Store",
        ".git",
        ".idea",
        ".ipynb_checkpoints",
        ".mypy_cache",
        ".pytest_cache",
        ".ruff_cache",
        ".venv",
        "Thumbs.db",
        "__MACOSX",
        "__pycache__",
        "desktop.ini",
        "node_modules",
    }
)
# The locks, swap files and backups of Emacs, Vim, Kate and Jupyter, and what a file system adds.
_CLUTTER_PATTERN = re.compile(
    r"\.[#~_].*|#.*#|.*~|\..*\.(sw[a-p]|kate-swp)|\.nfs[0-9a-f]+|.*:Zone\.Identifier", re.DOTALL
)


@dataclass(frozen=True)
class File:
    data: bytes
    executable: bool = False

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", errors="replace")


Files = Mapping[str, File]

# Text is runnable if it starts with `#!`, a mapping is written as JSON, and None removes the file.
Changes = Mapping[str, File | str | Mapping[str, Any] | None]


class TreeRefused(Exception):
    """A folder is past the limits, or holds something other than plain files."""


def overlay(files: Files, *layers: Changes) -> Files:
    merged = dict(files)
    for layer in layers:
        for path, content in layer.items():
            if content is None:
                merged.pop(path, None)
            elif isinstance(content, File):
                merged[path] = content
            elif isinstance(content, str):
                merged[path] = File(content.encode(), executable=content.startswith("#!"))
            else:
                merged[path] = File(json.dumps(content, indent=2).encode() + b"\n")
    return merged


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is nobody's work, wherever it lies."""
    return name in CLUTTER or name.endswith(UNFINISHED) or bool(_CLUTTER_PATTERN.fullmatch(name))


def walk(folder: Path) -> Iterator[Path]:
    """Everything but real folders and clutter. Links are listed and never followed."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        linked = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        for name in sorted({*names, *linked}):
            if not is_clutter(name):
                yield Path(parent, name)


def read_tree(folder: Path) -> Files:
    files: dict[str, File] = {}
    total = 0
    for path in walk(folder):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not path.is_file():
            raise TreeRefused(f"`{name}` is a link or a special file. Put a plain copy there.")
        status = path.stat()
        total += status.st_size
        if status.st_size > MAX_FILE_BYTES:
            raise TreeRefused(f"`{name}` is over the limit of {MAX_FILE_BYTES >> 20} MB a file.")
        if total > MAX_TREE_BYTES or len(files) >= MAX_FILES:
            raise TreeRefused(
                f"The folder is over the limit of {MAX_FILES} files or {MAX_TREE_BYTES >> 20} MB."
            )
        try:
            files[name] = File(path.read_bytes(), executable=bool(status.st_mode & 0o100))
        except OSError as error:
            raise TreeRefused(f"`{name}` cannot be read: {error.strerror}.") from error
    return files


def write_tree(folder: Path, files: Files) -> None:
    for name, file in files.items():
        write_whole(folder / name, file.data, file.executable)


def write_whole(path: Path, data: bytes, executable: bool = False) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{os.urandom(6).hex()}{UNFINISHED}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    try:
        with open(os.open(unfinished, flags, 0o777 if executable else 0o666), "wb") as file:
            file.write(data)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
