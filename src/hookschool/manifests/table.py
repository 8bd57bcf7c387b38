"""A table in a TOML file, which can say on what line it is wrong."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from hookschool.manifests.schema import Unfit, checked_values

Refusal = Callable[[Path, int, str], Exception]  # from the file, the line and the message
_Schema = TypeVar("_Schema")


@dataclass(frozen=True)
class Table:
    path: Path
    values: dict[str, Any]
    refusal: Refusal
    lines: Sequence[str]  # of the whole file
    first_line: int = 1
    is_inline: bool = False  # in braces

    def checked(self, schema: type[_Schema]) -> _Schema:
        try:
            return schema(**checked_values(schema, self.values))
        except Unfit as unfit:
            raise self.fault(str(unfit), unfit.key) from None

    def table(self, key: str) -> Self:
        return self._at(self.line_of(key), self.values[key])

    def tables(self, key: str) -> list[Self]:
        """Those in a list that has been checked. None if the key is not there."""
        line = self.line_of(key)
        if re.match(r"\s*\[\[", self.lines[line - 1]):
            starts = self._matching(rf"^\s*\[\[{_dotted(key)}\]\]", line)
        else:
            starts = self._matching(r"^\s*([\w-]+\s*=\s*\[\s*)?\{", line)
        found = []
        for values in self.values.get(key, []):
            line = next(starts, line)
            found.append(self._at(line, values))
        return found

    def fault(self, message: str, key: str = "", item: str = "") -> Exception:
        return self.refusal(self.path, self.line_of(key, item), message)

    def line_of(self, key: str = "", item: str = "") -> int:
        """Of the table, of one of its keys, or of an item in that key's list."""
        line = self.first_line
        if key in self.values:
            on_its_own = self._matching(rf"^\s*+\[*+{_dotted(key)}[=\].]", line)
            in_braces = self._matching(rf"[{{,]{_dotted(key)}[=.]", line)
            line = (0 if self.is_inline else next(on_its_own, 0)) or next(in_braces, line)
        if item:
            line = next(self._matching(rf"""["']{re.escape(item)}["']""", line), line)
        return line

    def _at(self, line: int, values: dict[str, Any]) -> Self:
        is_inline = "{" in self.lines[line - 1]
        return replace(self, values=values, first_line=line, is_inline=is_inline)

    def _matching(self, pattern: str, start: int) -> Iterator[int]:
        search = re.compile(pattern).search
        return (at + 1 for at in range(start - 1, len(self.lines)) if search(self.lines[at]))


def _dotted(key: str) -> str:
    """A pattern for the key, perhaps in quotes or after its table's name."""
    return rf"""\s*+([\w-]++\.)?["']?{re.escape(key)}["']?\s*+"""
