"""One line of a timeline, and its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Literal

from hookschool.render.timeline.lanes import Lane, Lanes

Tone = Literal["plain", "good", "stop", "warn"]
Details = tuple[tuple[str, str], ...]  # headings and blocks


@dataclass(frozen=True)
class Row:
    """An arrow. Without receivers it is a note at the sender's lane, or across all of them."""

    sender: Lane | None
    receivers: tuple[Lane, ...]
    label: str
    code: str = ""
    note: str = ""
    tone: Tone = "plain"
    details: Details = ()  # shown when it is opened
    output: str = ""  # a block that is always shown
    dashed: bool = False  # nobody waited for it
    begins: bool = False  # a prompt or a call, before which the picture may be divided

    def route(self, lanes: Lanes) -> str:
        """Such as `model → Claude Code`."""
        ends = ([self.sender] if self.sender else [], self.receivers)
        return " → ".join(", ".join(map(lanes.title, end)) for end in ends if end)


def lines_of(rows: Sequence[Row], lanes: Lanes, *, opened: bool) -> Iterator[str]:
    for row in rows:
        route = f"{row.route(lanes)}:" if row.sender else ""
        words = (route, row.label, row.code, f"({row.note})" if row.note else "")
        is_inner = row.sender and not row.begins
        margin = "  " if is_inner else ""
        yield margin + " ".join(filter(None, words))
        blocks = [f"{name}: {block}" for name, block in row.details if opened]
        yield from (indent(block, f"{margin}    ") for block in (*blocks, row.output) if block)
