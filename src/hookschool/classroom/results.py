"""What is known of a student's work once it has been graded.

The ledger stores these records field by field, so a change to one is a change to its format.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hookschool.classroom.intake.sender import Sender
from hookschool.grading.report import Status

ResultStatus = Literal["graded", "missing", "unreadable", "other_course", "error"]


@dataclass(frozen=True)
class Mark:
    """What one answer earned."""

    status: Status
    score: float  # from 0 to 1
    mistakes: Mapping[str, str] = field(default_factory=dict)  # what was said, by the cause's name
    error: str = ""
    is_the_solution: bool = False
    report: str = ""  # the name under which the results folder keeps its HTML


@dataclass(frozen=True)
class StudentResult:
    """One line of grades.csv, and one feedback page."""

    id: str
    name: str
    status: ResultStatus
    late: bool = False
    marks: Mapping[str, Mark] = field(default_factory=dict)  # by exercise
    reason: str = ""  # why the latest upload has no score
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()  # for the instructor alone
    versions: Sequence[str] = ()  # of the hookschool and the Claude Code that graded it
    finished_page: str = ""  # named like a report, where only the page has the feedback

    @property
    def score(self) -> float | None:
        return sum(mark.score for mark in self.marks.values()) if self.status == "graded" else None

    @property
    def max_score(self) -> int:
        return len(self.marks)

    @property
    def page(self) -> str:
        """Its feedback page. Ids that would make the same safe name are kept apart by a hash."""
        safe = re.sub(r"[^\w-]", "_", self.id)[:50]
        plain = safe == self.id == self.id.lower()
        suffix = "" if plain else f"-{hashlib.sha256(self.id.encode()).hexdigest()[:6]}"
        return f"feedback/{safe}{suffix}.html"


@dataclass(frozen=True)
class Work:
    """An upload and its result, before a roster has said whose it is."""

    sender: Sender
    result: StudentResult
    fingerprint: str = ""  # of all its answers, graded or not
    order: int = 0  # Canvas's attachment id
    created: str = ""
    seen: int = 0  # the last run of `grade` whose download held it
    off_the_roster: bool = False  # in that run

    def is_later_than(self, other: "Work") -> bool:
        """False where the two do not say."""
        if self.order and other.order:
            return self.order > other.order
        return bool(other.created) and self.created > other.created


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
