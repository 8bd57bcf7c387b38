"""Read a file of cases, and place each mistake in it."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookschool.cases.case import BadCase, Case, suggestion

CASE_FILE = ".claude/hook-tests.toml"
MAX_BYTES = 2**20
MAX_CASES = 1000

# Above the first case, these hold for every case.
SHARED = ("setup", "env", "timeout", "network", "mode", "judge", "ignore_errors")
_HEADER = re.compile(r"""\s*\[\[\s*["']?case["']?\s*\]\]""")
_EXAMPLE = '[[case]]\nbash = "git push"\nexpect = "block"'


def read_cases(path: Path) -> list[Case]:
    if not path.is_file():
        raise BadCase(f"There is no {path}. Write one, with a table for each case:\n\n{_EXAMPLE}")
    if path.stat().st_size > MAX_BYTES:
        raise BadCase(f"{path} is over the limit of {MAX_BYTES >> 20} MB.")
    try:
        return parse_cases(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeError:
        raise BadCase(f"{path} is not in UTF-8. Save it again in that encoding.") from None


def parse_cases(text: str, name: str = CASE_FILE) -> list[Case]:
    """Raises BadCase with every mistake that it can find, each on a line of its own."""
    lines = text.split("\n")
    top = _parsed(text, name)
    tables = top.pop("case", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        place = _place(name, _line_of("case", lines, 0, len(lines)))
        raise BadCase(f"{place}: Each case starts with `[[case]]`, in double brackets.")
    if len(tables) > MAX_CASES:
        raise BadCase(f"{name} is over the limit of {MAX_CASES} cases.")
    starts = _starts(lines, len(tables))
    for key in (key for key in top if key not in SHARED):
        place = _place(name, _line_of(key, lines, 0, len(lines)))
        if isinstance(top[key], dict | list):
            raise BadCase(f"{place}: There is no table `{key}`. {suggestion(key, ('case', 'env'))}")
        raise BadCase(f"{place}: `{key}` is outside any case. Put `[[case]]` above it.")
    if not tables:
        raise BadCase(f"{name} holds no case. Add one:\n\n{_EXAMPLE}")

    cases, mistakes = [], []
    for table, start, end in zip(tables, starts, [*starts[1:], len(lines)], strict=True):
        try:
            cases.append(Case.of(with_shared(table, top), line=start + 1))
        except BadCase as error:
            span = (start, end) if error.key in table else (0, starts[0])
            mistakes.append(
                f"{_place(name, _line_of(error.key, lines, *span) or start + 1)}: {error}"
            )
    if mistakes:
        raise BadCase("\n".join(dict.fromkeys(mistakes)))
    return cases


def _parsed(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadCase(f"{name} is nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        lines = text.rstrip().split("\n")
        number = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
        advice = _advice_on("".join(lines[number - 1 : number]))
        raise BadCase(f"{_place(name, number)}: This is not TOML: {problem}. {advice}") from None


def _advice_on(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return "Use straight quotes, not curly ones."
    if "\N{NO-BREAK SPACE}" in line:
        return "The line holds a no-break space. Type an ordinary one."
    if "\\" in line:
        return "Put text with a backslash in single quotes."
    if re.match(r'\s*\w+\s*=\s*"(?!")[^"]*"[^"#]*"', line):
        return "Put text that holds double quotes in single quotes."
    if re.match(r"\s*\[", line):
        return "Each case starts with `[[case]]`, on a line of its own."
    return 'Write `key = "text"`, each key once, with `[[case]]` above each case.'


def with_shared(table: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """A case's own `setup` and `env` add to those above it, and its other keys replace them."""
    keys = top | table
    if isinstance(top.get("env"), dict) and isinstance(table.get("env"), dict):
        keys["env"] = top["env"] | table["env"]
    if isinstance(top.get("setup"), str) and isinstance(table.get("setup"), str):
        keys["setup"] = f"{top['setup']}\n{table['setup']}"
    return keys


def _starts(lines: Sequence[str], count: int) -> list[int]:
    """Where each case begins, from 0. A header inside a string of several lines is none."""
    starts = [index for index, line in enumerate(lines) if _HEADER.match(line)]
    if len(starts) > count:
        candidates, starts = starts, []
        for index in candidates:
            with suppress(tomllib.TOMLDecodeError):
                tomllib.loads("\n".join([*lines[max(starts, default=0) : index], ""]))
                starts.append(index)
    return starts if len(starts) == count else [0] * count  # they are in one inline array


def _line_of(key: str, lines: Sequence[str], start: int, end: int) -> int | None:
    pattern = re.compile(rf"""\s*\[*(case\.)?["']?{re.escape(key)}["']?\s*[=.\]]""")
    return next((at + 1 for at in range(start, end) if key and pattern.match(lines[at])), None)


def _place(name: str, line: int | None) -> str:
    return f"{name}, line {line}" if line else name
