"""An exercise's files and grader, wherever they come from."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hookschool import grading
from hookschool.course.editions import StarterEdition, read_released, starter_edition
from hookschool.course.grader_file import load_exercise, load_hidden
from hookschool.course.run_bits import course_files
from hookschool.grading import judging
from hookschool.harness import Files, Runner, overlay

HIDDEN = "hidden"  # a folder beside graders, of which no handout holds anything
_HIDDEN_SUFFIXES = (".py", ".toml")


@dataclass(frozen=True)
class Entry:
    """An exercise in its place in a course."""

    id: str
    lesson_id: str
    starter_path: Path
    solution_path: Path
    grader_path: Path
    not_executable: frozenset[str] = frozenset()  # scripts whose missing run bit is the exercise
    seed: str = ""  # of a family's variant
    borrower: Path | None = field(default=None, compare=False)  # the root of that course

    @property
    def folder(self) -> str:
        """Where it lies in a workspace."""
        return f"{self.lesson_id}/{self.id}"

    @cached_property
    def exercise(self) -> grading.Exercise:
        return load_exercise(self.grader_path, self.starter)

    @cached_property
    def starter(self) -> Files:
        return course_files(self.starter_path, self.not_executable)

    @cached_property
    def solution(self) -> Files:
        """Only the files that the solution lays over the starter."""
        return course_files(self.solution_path)

    @property
    def solved(self) -> Files:
        return overlay(self.starter, self.solution)

    @property
    def fingerprint(self) -> str:
        """What tells one variant from another. Empty for an exercise that is the same for all."""
        return ""

    @property
    def hidden_seed(self) -> str:
        """What its hidden inputs follow from. It holds the assignment's secret."""
        return ""

    def is_the_one_given(self, fingerprint: str) -> bool:
        """Whether it still asks for what it did when this fingerprint was recorded."""
        return True

    @cached_property
    def hidden_path(self) -> Path | None:
        """Beside the grader. A course that borrows it may have its own, in any lesson's folder."""
        name = f"{HIDDEN}/{self.grader_path.stem}.*"
        own = sorted(self.borrower.glob(f"graders/*/{name}")) if self.borrower else []
        found = [*own, *sorted(self.grader_path.parent.glob(name))]
        return next((path for path in found if path.suffix in _HIDDEN_SUFFIXES), None)

    @cached_property
    def hidden(self) -> grading.Hidden | None:
        return load_hidden(self.hidden_path, self.grader_path) if self.hidden_path else None

    @property
    def hidden_arguments(self) -> tuple[object, ...]:
        """What a hidden criterion takes after the attempt."""
        return ()

    def grade(self, files: Files, runner: Runner, *, run_starter: bool = False) -> grading.Report:
        """By every criterion, hidden ones too. For the course's author."""
        shown = self.grade_shown(files, runner, run_starter=run_starter)
        return self.add_hidden(shown, files, runner)

    def add_hidden(self, shown: grading.Report, files: Files, runner: Runner) -> grading.Report:
        if self.hidden is None:
            return shown
        exercise = judging.hidden_exercise(self.exercise, self.hidden)
        if shown.status in ("passed", "failed") and not any(run.trouble for run in shown.runs):
            given = self.hidden_arguments
            unseen = judging.grade(self.id, exercise, files, self.starter, runner, *given)
        else:
            unseen = judging.untouched(self.id, exercise)
        return judging.with_hidden(shown, unseen, self.hidden.worth)

    @property
    def released_starters(self) -> list[StarterEdition]:
        """Oldest first."""
        return list(read_released(self.starter_path.parents[1]).starters.get(self.id, []))

    def is_untouched(self, files: Files) -> bool:
        """Whether these files hold no work: there are none, or they are some release's starter."""
        if not files or files == self.starter:
            return True
        return starter_edition(files) in self.released_starters and files != self.solved

    def needs_a_run(self, files: Files, *, run_starter: bool = False) -> bool:
        return bool(files) and (run_starter or not self.is_untouched(files))

    def grade_shown(
        self, files: Files, runner: Runner, *, run_starter: bool = False
    ) -> grading.Report:
        """By the criteria that a learner is given."""
        if not self.needs_a_run(files, run_starter=run_starter):
            return judging.untouched(self.id, self.exercise)
        return judging.grade(self.id, self.exercise, files, self.starter, runner)
