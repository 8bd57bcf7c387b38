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
from hookschool.course.seeding import Seeding
from hookschool.harness import Files, overlay

FAMILIES = "families"  # in graders/ and solutions/
PRACTICE = "practice"
CLASS_SIZE = 120  # of the class by which a family is sized up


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

    @cached_property
    def sample(self) -> list[str]:
        """The fingerprints that a class might get. One alone would miss most changes to `draw`."""
        return [self.variant(seed).fingerprint for seed in range(CLASS_SIZE)]

    def variant(
        self,
        seed: int | str,
        name: str = "",
        lesson_id: str = PRACTICE,
        seeding: Seeding | None = None,
    ) -> "Variant":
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
            seeding=seeding,
        )


@dataclass(frozen=True, kw_only=True)
class Variant(Entry):
    source: FamilyEntry
    given: str = ""  # the fingerprint that it had when a learner got it, if that is known
    seeding: Seeding | None = None  # of homework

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
        seed = (self.seeding or Seeding()).for_plan(f"{self.source.id} {self.seed}")
        with faults_in(self.grader_path):
            return family.draw(grading.Picker(seed))

    @property
    def fingerprint(self) -> str:
        with faults_in(self.grader_path):
            return plan_fingerprint(self.source.family.requirements(self.plan))

    @property
    def draws_on(self) -> tuple[str, ...]:
        with faults_in(self.grader_path):
            return tuple(self.source.family.draws_on(self.plan))

    def is_the_one_given(self, fingerprint: str) -> bool:
        if fingerprint.startswith(OF_A_PLAN):
            return fingerprint == self.fingerprint
        # Tests hold each built-in family to the plans of 0.2.0. Of others, only the words tell.
        if self.source.root == BUILT_IN:
            return True
        return fingerprint == wording_fingerprint(self.exercise.task, self.starter)

    @cached_property
    def hidden(self) -> grading.Hidden | None:
        """The built-in ones would change the scores of homework that 0.2.0 handed out."""
        is_of_0_2_0 = self.seeding is not None and not self.seeding.key
        if is_of_0_2_0 and self.hidden_path and self.hidden_path.parents[3] == BUILT_IN:
            return None
        return super().hidden

    @property
    def hidden_seed(self) -> str:
        return (self.seeding or Seeding()).for_hidden(f"{self.source.id} {self.seed}")

    @property
    def hidden_arguments(self) -> tuple[object, ...]:
        if not (self.hidden_path and self.hidden and self.hidden.draw):
            return (self.plan,)
        with faults_in(self.hidden_path, self.hidden_path.parents[2]):
            return (self.hidden.draw(self.plan, grading.Picker(self.hidden_seed)),)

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
        """Empty where the course comes without solutions, and for homework without its secret."""
        if not self.solution_path.is_file() or (self.seeding and not self.seeding.shows_solutions):
            return {}
        with faults_in(self.solution_path):
            return overlay({}, load_solver(self.solution_path)(self.plan))
