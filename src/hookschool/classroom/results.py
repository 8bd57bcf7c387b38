"""What is known of a student's work once it has been graded.

The ledger stores these records field by field, so a change to one is a change to its format.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.manual_parts import Outcome
from hookschool.grading.report import Status

THE_INSTRUCTOR, FROM_THE_INSTRUCTOR = "Your instructor", "From your instructor:"

ResultStatus = Literal[
    "graded", "awaiting_marks", "missing", "unreadable", "other_course", "other_assignment", "error"
]


@dataclass(frozen=True)
class Mark:
    """What one answer earned."""

    status: Status
    score: float  # from 0 to 1
    mistakes: Mapping[str, str] = field(default_factory=dict)  # what was said, by the cause's name
    error: str = ""
    is_the_solution: bool = False
    report: str = ""  # the name under which the results folder keeps its HTML
    files: str = ""  # and that of the student's files
    # Of hidden criteria: their share of the points, and how much of that share was earned.
    hidden_worth: float = 0.0
    hidden_score: float = 0.0
    hidden_report: str = ""
    hidden_error: str = ""  # which may quote them
    # For finding copies: digests of the answer and of its long files, and, where a variant's
    # answer fails, the name under which the results folder keeps it.
    likeness: str = ""
    long_files: Mapping[str, str] = field(default_factory=dict)
    answer: str = ""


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
    student_id: str = ""  # that the homework was made for
    texts: Mapping[str, str] = field(default_factory=dict)  # by written task, named like a report
    long_texts: Mapping[str, str] = field(default_factory=dict)  # digests, for finding copies
    # Each run works the rest out afresh.
    sender: str = ""  # the id and the fingerprint of the `Work` that this is the result of
    upload: str = ""
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)  # by part, of people's marks
    # By exercise and by part. Without them, each exercise is worth 1.
    points: Mapping[str, float] = field(default_factory=dict)
    penalty: float = 0.0  # the share that lateness takes off
    set_score: float | None = None  # by the instructor
    copies: Sequence[str] = ()  # evidence, for the instructor alone

    def worth(self, exercise: str) -> float:
        return self.points.get(exercise, 1)

    def earned(self, exercise: str) -> float:
        return self.marks[exercise].score * self.worth(exercise)

    @property
    def is_absent(self) -> bool:
        """Whether nothing was handed in, and nothing earned in another way."""
        return self.status == "missing" and not self.score

    @property
    def waits(self) -> bool:
        """Whether a person has still to mark a part."""
        return any(outcome.earned is None for outcome in self.outcomes.values())

    @property
    def total(self) -> float | None:
        """Before any penalty or adjustment."""
        if self.status != "graded" or self.waits:
            return None
        by_people = sum(outcome.earned or 0 for outcome in self.outcomes.values())
        return sum(map(self.earned, self.marks)) + by_people

    @property
    def score(self) -> float | None:
        if self.set_score is not None:
            return self.set_score
        if self.total is None:
            return None
        return (self.total - self.earned_in_class) * (1 - self.penalty) + self.earned_in_class

    @property
    def earned_in_class(self) -> float:
        return sum(each.earned or 0 for each in self.outcomes.values() if each.part.in_class)

    @property
    def merit(self) -> tuple[float, float] | None:
        """The score, whatever lateness costs, and its maximum. While it waits, the exercises'."""
        if self.status == "awaiting_marks":
            return sum(map(self.earned, self.marks)), sum(map(self.worth, self.marks))
        earned = self.total if self.set_score is None else self.set_score
        return None if earned is None else (earned, self.max_score)

    @property
    def notes_for_instructor(self) -> list[str]:
        """The notes are written to the student."""
        notes = (re.sub(f"^{FROM_THE_INSTRUCTOR}", "Your note:", note) for note in self.notes)
        return [re.sub(f"^{THE_INSTRUCTOR}", "You", note) for note in notes]

    @property
    def max_score(self) -> float:
        return sum(self.points.values()) or len(self.marks)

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
    on_time: bool = False  # by the LMS's mark, which a download may lack

    def is_later_than(self, other: "Work") -> bool:
        """False where the two do not say."""
        if self.order and other.order:
            return self.order > other.order
        return bool(other.created) and self.created > other.created
