"""A table in one of a course's TOML files, which can say on what line it is wrong."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from hookschool.course.errors import CourseError, fault_at, suggestion

Kind = Literal["text", "count", "share", "flag", "texts", "tables"]

_KINDS: dict[Kind, str] = {
    "text": "text in quotes",
    "count": "a whole number above 0, without quotes",
    "share": "a number from 0 to 1",
    "flag": "true or false, without quotes",
    "texts": 'a list of texts, such as ["one", "two"]',
    "tables": "tables, each in braces or under a heading in double brackets",
}


def _is_a(kind: Kind, value: object) -> bool:
    match kind, value:
        case _, bool():
            return kind == "flag"
        case "text", str():
            return True
        case "count", int(number):
            return number > 0
        case "share", int(share) | float(share):
            return 0 <= share <= 1
        case "texts", list(items):
            return all(isinstance(item, str) for item in items)
        case "tables", list(items):
            return all(isinstance(item, dict) for item in items)
    return False


@dataclass(frozen=True)
class Table:
    path: Path
    values: dict[str, Any]
    lines: list[str]  # of the whole file
    first_line: int = 1

    @classmethod
    def read(cls, path: Path) -> Self:
        data = path.read_bytes()
        try:
            text = data.decode("utf-8-sig")
            return cls(path, tomllib.loads(text), text.split("\n"))
        except UnicodeDecodeError as error:
            line = data[: error.start].count(b"\n") + 1
            raise fault_at(path, line, "This is not UTF-8 text. Save it as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            found = re.search(r"at line (\d+)", str(error))
            line = int(found[1]) if found else text.rstrip().count("\n") + 1
            advice = "Look for a missing quote, comma or bracket."
            raise fault_at(path, line, f"This is not valid TOML: {error}. {advice}") from error
        except RecursionError as error:
            raise fault_at(path, 1, "Its lists or tables are nested too deeply.") from error

    def checked(self, required: Mapping[str, Kind], optional: Mapping[str, Kind]) -> Self:
        kinds = {**required, **optional}
        for key, value in self.values.items():
            if key not in kinds:
                advice = suggestion(key, kinds, f"The keys here are {', '.join(kinds)}.")
                raise self.fault(f"There is no key `{key}`. {advice}", key)
            if not _is_a(kinds[key], value):
                raise self.fault(f"`{key}` has to be {_KINDS[kinds[key]]}.", key)
        for key, kind in required.items():
            if key not in self.values:
                raise self.fault(f"`{key}` is missing. Add it, as {_KINDS[kind]}.")
        return self

    def table(self, key: str) -> "Table":
        line = self._find(rf"""^[\s\["']*{re.escape(key)}["'\s]*[\].]""", self.first_line)
        return Table(self.path, self.values[key], self.lines, line or self.first_line)

    def tables(self, key: str) -> list["Table"]:
        found, line = [], self.first_line - 1
        opening = rf"^\s*(\[\[\s*([\w-]+\.)?{key}\s*\]\]|({key}\s*=\s*\[\s*)?{{)"
        for values in self.values[key]:
            line = self._find(opening, line + 1) or line
            found.append(Table(self.path, values, self.lines, max(line, 1)))
        return found

    def fault(self, message: str, key: str = "", item: str = "") -> CourseError:
        """At the table, at one of its keys, or at an item in that key's list."""
        line = self.first_line
        if key:
            line = self._find(rf"""(^|[{{,])[\s\["']*{re.escape(key)}["'\s]*[=\].]""", line) or line
        if item:
            line = self._find(rf"""^[^#]*["']{re.escape(item)}["']""", line) or line
        return fault_at(self.path, line, message)

    def _find(self, pattern: str, start: int) -> int | None:
        numbered = enumerate(self.lines[start - 1 :], start)
        return next((number for number, line in numbered if re.search(pattern, line)), None)
