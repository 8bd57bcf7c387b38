"""A real project's files and its user's, read only as far as they are needed."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

from hookschool.harness import MAX_FILE_BYTES, MAX_FILES, File, walk
from hookschool.knowledge.clutter import CLUTTER
from hookschool.knowledge.credentials import is_credential
from hookschool.knowledge.secret_values import holds_values
from hookschool.project.withholding import read_without_secrets

HOME_FOLDER = "~/"
_DEEPEST_PROJECT = 4
_HOLDS_HOOKS = re.compile(
    r"(settings[\w.]*|/hooks|/plugin)\.json$|(skills|commands|agents)/.*\.md$"
)


class DiskFiles(Mapping[str, File]):
    """Any file can be asked for by name, but only those where hooks are kept are listed.

    A credential, or a file past the size limit, is never opened: it reads as empty. Settings
    read without their secret values.
    """

    def __init__(self, root: Path, home: Path, also: Sequence[str]) -> None:
        self._root, self._home, self._also = root, home, also
        self._read: dict[str, File] = {}

    @classmethod
    def of(cls, folder: str | Path) -> Self:
        """Without any user's files."""
        return cls(Path(folder), Path(folder), [])

    def path_of(self, name: str) -> Path:
        if name.startswith(HOME_FOLDER):
            return self._home / name.removeprefix(HOME_FOLDER)
        return self._root / name

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and os.path.isfile(self.path_of(name))

    def __getitem__(self, name: str) -> File:
        if name not in self:
            raise KeyError(name)
        if name not in self._read:
            path, data = self.path_of(name), b""
            with suppress(OSError):
                data = b"" if self.why_unread(name) else self._contents(path)
            self._read[name] = File(data, os.access(path, os.X_OK))
        return self._read[name]

    def _contents(self, path: Path) -> bytes:
        if holds_values(str(path)):
            return read_without_secrets(path, self._root)
        return path.read_bytes()

    def why_unread(self, name: str) -> str | None:
        path = self.path_of(name)
        target = os.path.realpath(path).removeprefix(str(self._root))
        if any(is_credential(each) and not _HOLDS_HOOKS.search(each) for each in (name, target)):
            return "its name is that of a credential"
        if not os.access(path, os.R_OK):
            return "there is no permission to"
        if path.stat().st_size > MAX_FILE_BYTES:
            return f"it is over {MAX_FILE_BYTES >> 20} MB"
        return None

    def glob(self, folder: str, pattern: str) -> list[str]:
        found = glob.iglob(pattern, root_dir=folder, recursive=True)
        paths = (os.path.join(folder, each) for each in found)
        return sorted(path for path in paths if pattern == "*" or os.path.isfile(path))

    def inner_projects(self) -> Iterator[str]:
        """The folders not far below the root that have a `.claude` or are a plugin."""
        for parent, folders, _ in os.walk(self._root):
            depth = len(Path(parent).relative_to(self._root).parts)
            if depth and {".claude", ".claude-plugin"} & set(folders):
                yield parent
            plain = (name for name in folders if name[0] != "." and name not in CLUTTER)
            folders[:] = plain if depth < _DEEPEST_PROJECT else ()

    @cached_property
    def _names(self) -> list[str]:
        paths = [*self._root.glob("*.json"), *self._root.glob(".claude-plugin/*.json")]
        paths += self._root.glob(".claude/*.json*")
        for folder in ("hooks", "agents", "skills"):
            paths += islice(walk(self._root / ".claude" / folder), MAX_FILES)
        names = [path.relative_to(self._root).as_posix() for path in paths]
        return [name for name in dict.fromkeys([*names, *self._also]) if name in self]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
