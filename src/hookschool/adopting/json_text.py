"""Add to JSON as text, so that every character that was there stays where it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_BETWEEN_VALUES = re.compile(r"[\s,:]*")


class _Span(NamedTuple):
    start: int
    end: int


def append_to_list(text: str, keys: Sequence[str], item: Any) -> str:
    """Append to the list under these keys, making whichever are missing. The text must be valid."""
    inside = _Span(len(text) - len(text.lstrip()), len(text.rstrip()))
    for depth, key in enumerate(keys):
        spans = _spans_in(text, inside)
        # As for Claude Code, the last of two equal keys counts.
        values = {
            json.loads(text[name.start : name.end]): value
            for name, value in zip(spans[::2], spans[1::2], strict=True)
        }
        if key not in values:
            missing: Any = [item]
            for inner in reversed(keys[depth + 1 :]):
                missing = {inner: missing}
            return _insert(text, inside, f"{json.dumps(key)}: ", missing)
        inside = values[key]
    return _insert(text, inside, "", item)


def line_ending_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _spans_in(text: str, container: _Span) -> list[_Span]:
    """The items of a list, or the keys and values of an object in turn."""
    spans, at = [], container.start + 1
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < container.end - 1:
        at = json.JSONDecoder(parse_int=float).raw_decode(text, gap.end())[1]
        spans.append(_Span(gap.end(), at))
    return spans


def _insert(text: str, container: _Span, label: str, value: Any) -> str:
    """After the container's last member, and laid out like its first."""
    spans = _spans_in(text, container)
    first_indent = re.search(r"\n([ \t]+)\S", text)
    step = first_indent[1] if first_indent else "  "
    if spans:
        at, comma, closing = spans[-1].end, ",", ""
        opening = text[container.start + 1 : spans[0].start]
        if "\n" not in opening:
            return f"{text[:at]}, {label}{json.dumps(value)}{text[at:]}"
        margin = opening.rpartition("\n")[2]
    else:
        at, comma = container.start + 1, ""
        line = text[:at].rpartition("\n")[2]
        outer = line.removesuffix(line.lstrip())
        margin = outer + step
        closing = "" if "\n" in text[at : container.end] else f"\n{outer}"
    member = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{margin}")
    added = f"{comma}{member}{closing}".replace("\n", line_ending_of(text))
    return text[:at] + added + text[at:]
