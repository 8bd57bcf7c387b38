"""Set the quiz for a class: try each upload while it is graded, and then deal out the sheets."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass

from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.quiz import supplied
from hookschool.classroom.quiz.findings import Findings, Unusable
from hookschool.classroom.quiz.folder import QuizFolder, Studied
from hookschool.classroom.quiz.sheets import Stub, draw_sheet
from hookschool.classroom.quiz.studying import study
from hookschool.classroom.results import StudentResult
from hookschool.course import Assignment
from hookschool.grading import Picker
from hookschool.harness import HarnessError, Run, Runner

_SUPPLIED = "the supplied answer"  # in the place of an upload's name


@dataclass(frozen=True)
class Dealt:
    stubs: Mapping[str, Stub]  # by the student's id in this run
    new: Sequence[StudentResult]  # whose sheet was made in this run
    outdated: Sequence[StudentResult]  # whose sheet is not on the upload that they have now
    untried: Sequence[StudentResult]  # whose upload was graded, and had no say in their sheet


def upload_name(fingerprint: str, student_id: str) -> str:
    """The same files meet other calls in another student's variant."""
    return f"{fingerprint} {student_id}"


class QuizSetter:
    """Its choices follow from the assignment's secret, so no student can work a sheet out."""

    def __init__(self, assignment: Assignment, folder: QuizFolder) -> None:
        self._assignment, self.folder = assignment, folder

    def try_upload(
        self,
        submission: Submission,
        name: str,
        runs_of: Callable[[str], Sequence[Run]],
        runner: Runner,
    ) -> None:
        """`runs_of` gives an exercise's shown runs. What the machine spoils is left for a rerun."""
        if not self.folder.has_studied(name):
            with suppress(HarnessError):
                self.folder.keep_studied(name, self._studied(submission, name, runs_of, runner))

    def _studied(
        self,
        submission: Submission,
        name: str,
        runs_of: Callable[[str], Sequence[Run]],
        runner: Runner,
    ) -> Studied:
        reasons = []
        for exercise in self._picker("order", name).shuffled(list(self._assignment.tasks)):
            if runs := runs_of(exercise):
                fixed = submission.course.find(exercise).exercise.supplied
                try:
                    return Studied(study(exercise, runs, fixed, runner, self._picker(name)))
                except Unusable as reason:
                    reasons.append(f"`{exercise}` {reason}.")
        return Studied(None, " ".join(sorted(reasons)) or "It has no code that was run.")

    def deal(
        self, results: Sequence[StudentResult], renews: bool, sat: Set[str], runner: Runner
    ) -> Dealt:
        """A sheet that exists may have been printed. `sat` has the owners whose letters are in."""
        stubs, new, outdated = dict(self._existing(results)), [], []
        for result in results:
            upload = upload_name(result.upload, result.student_id)
            if not self.folder.has_studied(upload):
                upload = ""
            stub = stubs.get(result.id)
            is_outdated = stub is not None and upload not in ("", stub.upload)
            if stub is None or (is_outdated and renews and stub.owner not in sat):
                owner = stub.owner if stub else result.id
                stubs[result.id] = self._new_sheet(owner, result, upload, runner)
                new.append(result)
            elif is_outdated and stub.owner not in sat:
                outdated.append(result)
        untried = [r for r in results if r.status == "graded" and not stubs[r.id].upload]
        untried = [r for r in untried if r not in outdated and stubs[r.id].owner not in sat]
        return Dealt(stubs, new, outdated, untried)

    def _existing(self, results: Sequence[StudentResult]) -> Iterator[tuple[str, Stub]]:
        """A roster that is added or left out changes ids, and not who sent what."""
        by_owner = {stub.owner: stub for stub in self.folder.stubs()}
        ids = {result.id for result in results}
        orphans = [stub for stub in by_owner.values() if stub.owner not in ids and stub.sender]
        sharing = Counter(result.sender for result in results)
        for result in results:
            theirs = [stub for stub in orphans if stub.sender == result.sender]
            if len(theirs) == sharing[result.sender] == 1:
                yield result.id, by_owner.get(result.id, theirs[0])
            elif result.id in by_owner:
                yield result.id, by_owner[result.id]

    def _new_sheet(self, owner: str, result: StudentResult, upload: str, runner: Runner) -> Stub:
        why = "Nothing was handed in." if result.status == "missing" else "It could not be run."
        studied = self.folder.studied(upload) if upload else Studied(None, why)
        blank = Stub(owner, result.sender, upload, "", "", studied.why_not, "", ())
        findings = studied.findings or self._supplied(runner)
        sheet = draw_sheet(findings, self._picker("sheet", owner, upload), blank)
        self.folder.keep_sheet(sheet)
        return sheet.stub

    def _supplied(self, runner: Runner) -> Findings:
        if self.folder.has_studied(_SUPPLIED) and (
            known := self.folder.studied(_SUPPLIED).findings
        ):
            return known
        run = runner.run(supplied.FILES, supplied.SESSION)
        try:
            findings = study("", [run], (), runner, self._picker(_SUPPLIED))
        except Unusable as reason:
            raise HarnessError(f"The quiz's supplied answer {reason}. Try again.") from reason
        self.folder.keep_studied(_SUPPLIED, Studied(findings))
        return findings

    def _picker(self, *purpose: str) -> Picker:
        return Picker(self._assignment.seeding.for_hidden(repr((self._assignment.id, *purpose))))
