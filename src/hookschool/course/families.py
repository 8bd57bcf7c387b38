"""A course's families, and the exercises that seeds make of them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hookschool import grading
from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.fingerprints import OF_A_PLAN, plan_fingerprint, wording_fingerprint
from hookschool.course.grader_file import checked, faults_in, load_family, load_solver
from hookschool.harness import Files, overlay

FAMILIES = "families"  # in graders/ and solutions/
PRACTICE = "practice"


@dataclass(frozen=True)
class FamilyEntry:
    """A family in its place in a course. Its files are read when they are first needed."""

    id: str
    root: Path  # of the course that wrote it
    borrower: Path | None = field(default=None, compare=False)

    @property
    def grader_path(self) -> Path:
        return self.root / "graders" / FAMILIES / f"{self.id}.py"

    @property
    def solution_path(self) -> Path:
        return self.root / "solutions" / FAMILIES / f"{self.id}.py"

    @cached_property
    def family(self) -> grading.Family[Any]:
        return load_family(self.grader_path)

    def variant(self, seed: int | str, name: str = "", lesson_id: str = PRACTICE) -> "Variant":
        """The exercise that a seed makes. By default it has the family's name."""
        return Variant(
            id=name or self.id,
            lesson_id=lesson_id,
            starter_path=self.root / "lessons" / FAMILIES / self.id,  # for `starter` to read
            solution_path=self.solution_path,
            grader_path=self.grader_path,
            seed=str(seed),
            borrower=self.borrower,
            source=self,
        )


@dataclass(frozen=True, kw_only=True)
class Variant(Entry):
    source: FamilyEntry
    given: str = ""  # the fingerprint that it had when a learner got it, if that is known

    def insist_on_given(self) -> None:
        if self.given and not self.is_the_one_given(self.given):
            raise CourseError(
                f"The family {self.source.id} has changed since {self.id} was made, and would now "
                f"judge your answer by another task. Your files stay in {self.folder}. "
                f"`hookschool practice {self.source.id}` adds a new exercise."
            )

    @cached_property
    def plan(self) -> Any:
        """What the seed picked."""
        family = self.source.family
        with faults_in(self.grader_path):
            return family.draw(grading.Picker(f"{self.source.id} {self.seed}"))

    @property
    def fingerprint(self) -> str:
        with faults_in(self.grader_path):
            return plan_fingerprint(self.source.family.requirements(self.plan))

    def is_the_one_given(self, fingerprint: str) -> bool:
        if fingerprint.startswith(OF_A_PLAN):
            return fingerprint == self.fingerprint
        # Tests hold each built-in family to the plans of 0.2.0. Of others, only the words tell.
        if self.source.root == BUILT_IN:
            return True
        return fingerprint == wording_fingerprint(self.exercise.task, self.starter)

    @property
    def hidden_arguments(self) -> tuple[object, ...]:
        return (self.plan,)

    @cached_property
    def exercise(self) -> grading.Exercise:
        with faults_in(self.grader_path):
            exercise = self.source.family.exercise(self.plan)
        return checked(exercise, self.grader_path, self.starter)

    @cached_property
    def starter(self) -> Files:
        with faults_in(self.grader_path):
            return overlay({}, self.source.family.starter(self.plan))

    @cached_property
    def solution(self) -> Files:
        """Empty where the course comes without solutions."""
        if not self.solution_path.is_file():
            return {}
        with faults_in(self.solution_path):
            return overlay({}, load_solver(self.solution_path)(self.plan))
