"""Translate between the folders that scripts and records name, and those on a disk."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

_Value = TypeVar("_Value")


def transcript_name(path: str | Path) -> str:
    """How Claude Code spells a project's path in the name of its folder of transcripts."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(path))


class Translation:
    """Replaces whole names only: `/a/b` is in `/a/b/c`, but not in `/a/bc` or `/x/a/b`."""

    def __init__(self, names: Mapping[str, str], *, unique: bool = False) -> None:
        """`unique` is for random names, which are the same thing wherever they stand."""
        self._names = names
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(
            choices if unique else rf"(?<![\w./-])(?:{choices})(?![\w-]|\.\w)"
        )

    def text(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._names[found[0]], text)

    def data(self, data: bytes) -> bytes:
        return self.text(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def within(self, value: _Value) -> _Value:
        """A copy of plain data, with every string and key in it translated."""
        return cast(_Value, self._within(value))

    def _within(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping):
            return {self._within(key): self._within(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._within, value))
        return value
