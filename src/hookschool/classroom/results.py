"""One student's row in the gradebook."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hookschool.classroom.marking import Mark

Status = Literal["graded", "missing", "unreadable", "error"]


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    status: Status
    late: bool = False
    marks: Mapping[str, Mark] = field(default_factory=dict)  # by exercise
    reason: str = ""  # why there is no score
    notes: Sequence[str] = ()

    @property
    def score(self) -> float | None:
        total = sum(mark.report.score for mark in self.marks.values())
        return total if self.status == "graded" else None

    @property
    def page(self) -> str:
        """Its feedback page. Ids that would make the same safe name are kept apart by a hash."""
        safe = re.sub(r"[^\w-]", "_", self.id)[:50]
        plain = safe == self.id == self.id.lower()
        suffix = "" if plain else f"-{hashlib.sha256(self.id.encode()).hexdigest()[:6]}"
        return f"feedback/{safe}{suffix}.html"


def points(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"
