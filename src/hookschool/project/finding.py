"""One explained fault."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# In the order that a hook has to cross them. `logic`: it ran cleanly and decided wrongly.
Boundary = Literal["settings", "match", "execution", "output", "logic"]


class Place(NamedTuple):
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file or ""


@dataclass(frozen=True)
class Finding:
    boundary: Boundary
    kind: str  # the same few words for everyone who makes this mistake, so a class can be tallied
    place: Place
    problem: str
    fix: str

    def __str__(self) -> str:
        where = f"\nLook at {self.place}." if self.place.file else ""
        return f"{self.problem} {self.fix}{where}"


def quote(text: object, limit: int = 160) -> str:
    """Someone's text as one short line of code, to go inside a sentence."""
    line = " ".join(str(text).replace("`", "'").strip().splitlines())
    return f"`{line[:limit]}…`" if len(line) > limit else f"`{line or ' '}`"
