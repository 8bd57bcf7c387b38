"""One exercise of a submission, as every grader of a class marks it."""

from dataclasses import dataclass
from typing import Self

from hookschool.classroom.intake.submission import Submission
from hookschool.course import Entry, Homework
from hookschool.grading import Report
from hookschool.harness import Files, Runner
from hookschool.workspace.checking import past_the_limits


@dataclass(frozen=True)
class Answer:
    entry: Entry
    files: Files
    has_hidden: bool  # hidden criteria count only in homework
    refusal: Report | None = None

    @classmethod
    def of(cls, submission: Submission, exercise: str) -> Self:
        entry, refusal = submission.course.find(exercise), None
        if difference := submission.difference(entry):
            refusal = Report(entry.id, entry.exercise.title, "error", (), difference)
        elif reason := submission.refused.get(entry.id):
            refusal = past_the_limits(entry, reason)
        files = submission.answers.get(entry.id, {})
        return cls(entry, files, isinstance(submission.course, Homework), refusal)

    @property
    def needs_a_run(self) -> bool:
        return self.refusal is None and self.entry.needs_a_run(self.files)

    def shown_report(self, runner: Runner) -> Report:
        """By the criteria that the student was given."""
        return self.refusal or self.entry.grade_shown(self.files, runner)

    def whole_report(self, shown: Report, runner: Runner) -> Report:
        if self.has_hidden and self.needs_a_run:
            return self.entry.add_hidden(shown, self.files, runner)
        return shown
