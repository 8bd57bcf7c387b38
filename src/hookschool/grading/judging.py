"""Apply an exercise's criteria to a learner's files."""

from dataclasses import replace

from hookschool.grading.attempt import Attempt, Trouble
from hookschool.grading.crashes import summary_of, traceback_of
from hookschool.grading.exercise import Check, Criterion, Exercise, Hidden
from hookschool.grading.failure import Failure, asserts_as_failures
from hookschool.grading.report import Report, Status, Verdict
from hookschool.grading.tampering import tampering_in
from hookschool.harness import Files, HarnessError, Runner, overlay

_TROUBLED = "hung, flooded or left a process behind"
_TAMPERED = "changed what the check relies on"


def grade(
    name: str, exercise: Exercise, files: Files, starter: Files, runner: Runner, *given: object
) -> Report:
    """Each criterion gets the attempt, and then what is `given`."""
    originals = {name: starter[name] for name in exercise.supplied}
    attempt = Attempt(overlay(files, originals), starter, runner)
    try:
        verdicts = _verdicts(exercise, attempt, *given)
        if tampering := tampering_in(attempt, exercise.supplied, runner):
            report = refused(name, exercise, tampering, _TAMPERED)
            return replace(report, runs=tuple(attempt.runs))
    except Trouble as trouble:
        forged = any(run.forged for run in attempt.runs)
        report = refused(name, exercise, str(trouble), _TAMPERED if forged else _TROUBLED)
        return replace(report, runs=tuple(attempt.runs))
    except HarnessError as error:
        return Report(name, exercise.title, "error", _skipped(exercise), error=str(error))
    except (Exception, SystemExit) as error:  # a grader's crash is not the learner's failure
        cause = f"The grader crashed: {summary_of(error)}."
        report = Report(name, exercise.title, "error", _skipped(exercise), error=cause)
        return replace(report, traceback=traceback_of(error))
    status: Status = "failed" if files != starter else "not_started"
    if all(verdict.passed for verdict in verdicts):
        status = "passed"
    return Report(name, exercise.title, status, verdicts, runs=tuple(attempt.runs))


def expect_passed(attempt: Attempt, exercise: Exercise) -> None:
    """Apply a whole exercise as one criterion, which earns the share that the exercise would."""
    verdicts = _verdicts(exercise, attempt)
    if missed := next((verdict for verdict in verdicts if not verdict.passed), None):
        failure = Failure(missed.detail)
        failure.mistake = missed.mistake
        failure.share = Report("", exercise.title, "failed", verdicts).score
        raise failure


def _verdicts(exercise: Exercise, attempt: Attempt, *given: object) -> tuple[Verdict, ...]:
    attempt.run_all(exercise.scenarios)
    verdicts: dict[Check, Verdict] = {}
    for criterion in exercise.criteria:
        verdicts[criterion.check] = _judge(criterion, verdicts, attempt, *given)
    return tuple(verdicts.values())


def hidden_exercise(exercise: Exercise, hidden: Hidden) -> Exercise:
    """Graded on its own, it shares no run with the criteria that a student sees."""
    unseen = replace(exercise, scenarios=())
    unseen.criteria.extend(hidden.criteria)
    return unseen


def with_hidden(shown: Report, unseen: Report, worth: float) -> Report:
    """One report for both, without the hidden runs. Its text is not for a student to read."""
    criteria = (*shown.criteria, *(replace(verdict, hidden=True) for verdict in unseen.criteria))
    whole = replace(shown, criteria=criteria, hidden_worth=worth)
    if unseen.status == "error":
        error = f"In the hidden criteria: {unseen.error}"
        return replace(whole, status="error", error=error, traceback=unseen.traceback)
    if shown.status == "passed" and unseen.status != "passed":
        return replace(whole, status="failed")
    return whole


def untouched(name: str, exercise: Exercise) -> Report:
    """The report for a starter, without running it."""
    return Report(name, exercise.title, "not_started", _skipped(exercise))


def refused(name: str, exercise: Exercise, reason: str, mistake: str) -> Report:
    """The report for an answer that fails as a whole, before any criterion can be judged."""
    first, *rest = _skipped(exercise)
    failed = replace(first, skipped=False, detail=reason, mistake=mistake)
    return Report(name, exercise.title, "failed", (failed, *rest))


def _skipped(exercise: Exercise) -> tuple[Verdict, ...]:
    return tuple(Verdict(c.text, False, skipped=True, control=c.control) for c in exercise.criteria)


def _judge(criterion: Criterion, earlier: dict[Check, Verdict], *arguments: object) -> Verdict:
    verdict = Verdict(criterion.text, passed=False, control=criterion.control)
    if not all(earlier[needed].passed for needed in criterion.needs):
        return replace(verdict, skipped=True)
    try:
        with asserts_as_failures():
            note = criterion.check(*arguments)
    except Failure as failure:
        return replace(verdict, detail=failure.detail, mistake=failure.mistake, share=failure.share)
    if not isinstance(note, str | None):  # or `return False` would pass
        raise TypeError(
            f"the criterion `{criterion.text}` returned a {type(note).__name__}. "
            "It fails by `assert` or `fail`, and may return only a note"
        )
    return replace(verdict, passed=True, detail=note or "")
