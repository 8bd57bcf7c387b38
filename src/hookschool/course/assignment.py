"""An assignment: exercises with their points, and the homework that it makes for each student."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from hookschool.course.by_hand import ByHand, WrittenEntry
from hookschool.course.contents import Course, Lesson, Part, UnknownName
from hookschool.course.entry import Entry
from hookschool.course.families import FamilyEntry
from hookschool.course.seeding import KEY, Seeding
from hookschool.manifests import Damaged, kind

HOMEWORK = "homework"  # the folder in a workspace, and its notebook
QUIZ = "quiz"  # its column in grades.csv
MAX_ID_LENGTH = 100
# Whose variants stand in where only names matter. It is no student's id.
NOBODY = ""
Key = Annotated[str, kind(pattern=rf"\A({KEY})?\Z")]


def plain_id(text: str) -> str:
    """Ids that differ only in case, spacing or invisible marks are the same. Seeds rest on it."""
    words = unicodedata.normalize("NFKC", text).casefold()
    return " ".join("".join(c for c in words if unicodedata.category(c) != "Cf").split())


def is_an_id(text: str) -> bool:
    return 0 < len(text) <= MAX_ID_LENGTH and text.isprintable() and "`" not in text


@dataclass(frozen=True)
class Task:
    source: Entry | FamilyEntry
    points: float
    hidden_worth: float = 0.0  # the share of them that hidden criteria decide

    @property
    def hidden_points(self) -> float:
        return self.points * self.hidden_worth

    @property
    def shown_points(self) -> float:
        return self.points - self.hidden_points


@dataclass(frozen=True, eq=False)
class Assignment:
    id: str
    title: str
    course_id: str
    root: Path  # of its course
    path: Path  # of its file, or of the handout's folder
    tasks: Mapping[str, Task]
    late_penalty: float = 0.0
    by_hand: Mapping[str, ByHand] = field(default_factory=dict)
    quiz_points: float = 0.0  # without any, there is no quiz
    seeding: Seeding = field(default=Seeding(), kw_only=True)
    # Until its file names a handout, students can have only one from 0.2.0, and these are the
    # variants of that one. `upcoming` has those that the file's secret gives, once it has one.
    is_released: bool = field(default=True, kw_only=True)
    upcoming: "Assignment | None" = field(default=None, kw_only=True)

    @property
    def points(self) -> dict[str, float]:
        """Of each exercise, and then of each part that a person marks."""
        exercises = {name: task.points for name, task in self.tasks.items()}
        written = {name: task.points for name, task in self.by_hand.items()}
        return exercises | written | ({QUIZ: self.quiz_points} if self.quiz_points else {})

    @property
    def total(self) -> float:
        return sum(self.points.values())

    @property
    def automatic_total(self) -> float:
        return sum(task.points for task in self.tasks.values())

    @property
    def hidden_total(self) -> float:
        return sum(task.hidden_points for task in self.tasks.values())

    @property
    def families(self) -> list[str]:
        return [name for name, task in self.tasks.items() if isinstance(task.source, FamilyEntry)]

    def with_key(self, key: str) -> "Assignment":
        """What work with this key is held to. Only the instructor's file can make a key count."""
        return self.upcoming if self.upcoming and self.upcoming.seeding.key == key else self

    def entry(self, name: str, student: str) -> Entry:
        source = self.tasks[name].source
        if isinstance(source, FamilyEntry):
            return source.variant(f"{self.id}\n{student}", lesson_id=HOMEWORK, seeding=self.seeding)
        return replace(source, lesson_id=HOMEWORK)

    def homework(self, student: str = NOBODY) -> "Homework":
        entries = tuple(self.entry(name, student) for name in self.tasks)
        sheet = _Sheet(HOMEWORK, self.title, "", 0, entries, self.root / "lessons" / HOMEWORK)
        parts = (Part(self.title, (sheet,)),)
        return Homework(
            self.course_id, self.title, self.root, parts, assignment=self, student=student
        )


class _Sheet(Lesson):
    @property
    def number(self) -> int:
        return 1


@dataclass(frozen=True)
class MadeFor:
    """What a workspace and a submission record of their homework. It is data, never code."""

    assignment: str
    student: str
    fingerprints: Mapping[str, str]  # of each exercise, as the student was given it
    key: Key = ""  # of the handout

    def with_plain_ids(self) -> Self:
        """For one that was read from a file. Raises Damaged."""
        assignment, student = plain_id(self.assignment), plain_id(self.student)
        if not (is_an_id(assignment) and is_an_id(student)):
            raise Damaged("an id is empty, too long or not printable")
        return replace(self, assignment=assignment, student=student)

    def difference(self, entry: Entry) -> str:
        """Why this exercise is not the one that the student was given. Empty if it is."""
        if entry.id not in self.fingerprints:
            return "The handout that this was made from did not have the exercise."
        if not entry.is_the_one_given(self.fingerprints[entry.id]):
            return (
                f"The variant for `{self.student}` now comes out differently from the one that "
                "was given: the family has changed since the handout, or this was not made from "
                "it. It takes the course as it was then."
            )
        return ""


@dataclass(frozen=True, kw_only=True)
class Homework(Course):
    """One student's variants, as a course of one lesson."""

    assignment: Assignment
    student: str

    @cached_property
    def material(self) -> dict[str, Path]:
        """Only the notebook, which is written for the student and has no file here."""
        (sheet,) = self.lessons
        return {sheet.notebook: sheet.path / f"{HOMEWORK}.ipynb"}

    @cached_property
    def written(self) -> tuple[Entry, ...]:
        """The tasks that a person marks."""
        folders = (self.root / "lessons" / HOMEWORK / name for name in self.assignment.by_hand)
        return tuple(WrittenEntry(path.name, HOMEWORK, path, path, path) for path in folders)

    @property
    def with_starters(self) -> tuple[Entry, ...]:
        return (*self.entries, *self.written)

    def find(self, name: str) -> Entry:
        if (key := Path(str(name)).name) in self.assignment.by_hand:
            raise UnknownName(f"A person marks {key} after you hand in. It has no check.")
        return super().find(name)

    @property
    def made_for(self) -> MadeFor:
        fingerprints = {entry.id: entry.fingerprint for entry in self.entries}
        return MadeFor(self.assignment.id, self.student, fingerprints, self.assignment.seeding.key)
