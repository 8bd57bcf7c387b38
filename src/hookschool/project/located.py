"""JSON whose objects remember which line each key is on."""

import json
import json.decoder
import json.scanner
from collections.abc import Callable, Iterable
from typing import Any


class Located(dict[str, Any]):
    line: int
    lines: dict[str, int]
    repeated: list[str]  # keys given twice, of which only the last counts


def located(line: int, entries: Iterable[tuple[str, Any, int]]) -> Located:
    """An object that starts on a line, from each key with its value and its own line."""
    made = Located()
    made.line, made.lines, made.repeated = line, {}, []
    for key, value, at in entries:
        if key in made:
            made.repeated.append(key)
        made[key], made.lines[key] = value, at
    return made


def _parse_object(
    start: tuple[str, int], strict: bool, scan: Callable[[str, int], Any], *_: object
) -> tuple[Located, int]:
    text, at = start
    line, counted_to = text.count("\n", 0, at) + 1, at
    first_line, value_lines = line, []

    def scan_value(text: str, at: int) -> Any:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, at), at
        value_lines.append(line)
        return scan(text, at)

    decoder: Any = json.decoder
    pairs, end = decoder.JSONObject(start, strict, scan_value, None, list)
    entries = [(key, value, at) for (key, value), at in zip(pairs, value_lines, strict=True)]
    return located(first_line, entries), end


def _number(digits: str) -> float:
    """A long one is rounded, as in JavaScript. Python's `int` refuses thousands of digits."""
    return int(digits) if len(digits) < 20 else float(digits)


def parse_located(text: str) -> Any:
    decoder: Any = json.JSONDecoder(parse_int=_number)
    scanner: Any = json.scanner
    decoder.parse_object = _parse_object
    decoder.scan_once = scanner.py_make_scanner(decoder)  # the C scanner ignores parse_object
    return decoder.decode(text)


def objects_in(value: Any) -> list[Located]:
    return [item for item in value if isinstance(item, Located)] if isinstance(value, list) else []


def line_of(top: Located, dotted: str) -> int:
    """The line of a value that Claude Code names, or of the nearest one around it."""
    value: Any = top
    line = top.line
    for key in dotted.split("."):
        if isinstance(value, Located) and key in value:
            line, value = value.lines[key], value[key]
        elif isinstance(value, list) and key.isdigit() and int(key) < len(value):
            value = value[int(key)]
    return line
