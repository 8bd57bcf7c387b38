"""A small project held in memory: relative paths, their bytes and their run bits."""

import io
import json
import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from hookschool.errors import ExplainedError
from hookschool.knowledge.clutter import UNFINISHED, is_clutter

MAX_FILES = 500
MAX_FILE_BYTES = 2 * 2**20
MAX_TREE_BYTES = 10 * 2**20
MAX_DEPTH = 64  # of a path. Python makes, walks and removes folders by recursion
_MAX_NAME_BYTES, _MAX_PATH_LENGTH = 255, 1000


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


@dataclass(frozen=True)
class Listed:
    """A file in a folder or an archive, before it is read."""

    size: int
    is_plain: bool
    load: Callable[[], File]


class TreeRefused(ExplainedError):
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


def walk(folder: Path) -> Iterator[Path]:
    """Everything but real folders and clutter. Links, and folders too deep, are listed unopened."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        linked = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        if len(Path(parent).parts) - len(folder.parts) >= MAX_DEPTH:
            names, folders[:] = [*names, *folders], []
        for name in sorted({*names, *linked}):
            if not is_clutter(name):
                yield Path(parent, name)


def list_tree(folder: Path) -> dict[str, Listed]:
    listing = {}
    for path in walk(folder):
        with suppress(FileNotFoundError):  # an editor is halfway through a save
            status = path.lstat()
            load = partial(_read, path, bool(status.st_mode & 0o100))
            listed = Listed(status.st_size, stat.S_ISREG(status.st_mode), load)
            listing[path.relative_to(folder).as_posix()] = listed
    return listing


def _read(path: Path, executable: bool) -> File:
    return File(path.read_bytes(), executable)


def refuse_unfit_paths(paths: Collection[str]) -> None:
    """Those that could not be written into a folder."""
    for path in paths:
        shown, names = f"`{path[:120]}`", path.split("/")
        if len(names) > MAX_DEPTH:
            raise TreeRefused(f"{shown} is over the limit of {MAX_DEPTH} levels of folders.")
        if len(path) > _MAX_PATH_LENGTH or max(map(len, map(os.fsencode, names))) > _MAX_NAME_BYTES:
            raise TreeRefused(
                f"{shown} is over the limit of {_MAX_NAME_BYTES} bytes a name, or "
                f"{_MAX_PATH_LENGTH} characters a path."
            )
        if any(str(folder) in paths for folder in PurePosixPath(path).parents):
            raise TreeRefused(f"{shown} is inside something that is also a file.")


def load_tree(listing: Mapping[str, Listed]) -> Files:
    refuse_unfit_paths(listing)
    for name, listed in listing.items():
        if not listed.is_plain:
            raise TreeRefused(f"`{name}` is a link or a special file. Put a plain copy there.")
        if listed.size > MAX_FILE_BYTES:
            raise TreeRefused(f"`{name}` is over the limit of {MAX_FILE_BYTES >> 20} MB a file.")
    if len(listing) > MAX_FILES or sum(each.size for each in listing.values()) > MAX_TREE_BYTES:
        raise TreeRefused(
            f"The folder is over the limit of {MAX_FILES} files or {MAX_TREE_BYTES >> 20} MB."
        )
    files = {}
    for name, listed in listing.items():
        try:
            files[name] = listed.load()
        except OSError as error:
            raise TreeRefused(f"`{name}` cannot be read: {error.strerror}.") from error
    return files


def read_tree(folder: Path) -> Files:
    return load_tree(list_tree(folder))


def read_plain(path: Path, limit: int, start: int = 0) -> bytes:
    """A part of a regular file. A hook may have put a link or a pipe in its place."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                return b""
            file.seek(start)
            return file.read(limit)
    except OSError:
        return b""


def remove_tree(path: str | Path) -> None:
    """Whatever a hook has left there, even a folder that nobody may enter."""
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        os.unlink(path)
        return
    os.chmod(path, 0o700)
    for parent, folders, _ in os.walk(path):
        for folder in (os.path.join(parent, name) for name in folders):
            if not os.path.islink(folder):
                os.chmod(folder, 0o700)
    shutil.rmtree(path)


def write_tree(folder: Path, files: Files) -> None:
    for name, file in files.items():
        write_whole(folder / name, file.data, file.executable)


def write_whole(path: Path, data: bytes | Path, executable: bool = False) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one or none.

    A path's contents are copied, without being held in memory.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{os.urandom(6).hex()}{UNFINISHED}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    try:
        with (
            data.open("rb") if isinstance(data, Path) else io.BytesIO(data) as source,
            open(os.open(unfinished, flags, 0o777 if executable else 0o666), "wb") as file,
        ):
            shutil.copyfileobj(source, file)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
