"""Grade a workspace's exercises, on all cores."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.grading.judging import refused
from hookschool.harness import Runner, TreeRefused
from hookschool.workspace.answer_files import Answer, read_answer
from hookschool.workspace.folder import Workspace
from hookschool.workspace.given import is_unstarted
from hookschool.workspace.own_paths import grade_as_elsewhere, with_cause
from hookschool.workspace.progress import record
from hookschool.workspace.verdicts import Verdicts

_MISSING = re.compile(r"No such file|not found")


def check(
    workspace: Workspace,
    entries: Sequence[Entry],
    on_done: Callable[[], object] = lambda: None,
    on_wait: Callable[[], object] | None = None,
    again: bool = False,
) -> list[Report]:
    """An untouched starter is run only when it is the one exercise asked for."""

    def check_one(entry: Entry) -> Report:
        report = _check(verdicts, entry, run_starter=len(entries) == 1)
        on_done()
        return report

    runner = Runner(on_wait=on_wait)
    verdicts = Verdicts(workspace, runner, again=again)
    return check_each(check_one, entries, runner)


def check_each(
    check_one: Callable[[Entry], Report], entries: Sequence[Entry], runner: Runner
) -> list[Report]:
    """In the entries' order. Those that wait for real deadlines begin first, and not last."""
    in_turn = sorted(entries, key=_longest_wait, reverse=True)
    reports = dict(zip(in_turn, runner.map(check_one, in_turn), strict=True))
    return [reports[entry] for entry in entries]


def _longest_wait(entry: Entry) -> float:
    return max((scenario.patience for scenario in entry.exercise.scenarios), default=0.0)


def _check(verdicts: Verdicts, entry: Entry, run_starter: bool) -> Report:
    workspace = verdicts.workspace
    try:
        answer = read_answer(workspace.root / entry.folder, entry.starter)
    except TreeRefused as refusal:
        return past_the_limits(entry, str(refusal))
    report = grade_as_elsewhere(verdicts, entry, answer.files, run_starter=run_starter)
    if report.status == "failed" and is_unstarted(workspace, entry, answer.files):
        report = replace(report, status="not_started")  # the starter of an earlier release
    with suppress(OSError):  # a read-only workspace can still be checked
        record(workspace, answer.files, report)
    return _with_missed_files(report, answer)


def past_the_limits(entry: Entry, reason: str) -> Report:
    return refused(entry.id, entry.exercise, reason, "files past the limits")


def _with_missed_files(report: Report, answer: Answer) -> Report:
    """Say why a file that the learner can see was not there for the hook that wanted it."""
    said = [step.stderr for run in report.runs for step in run.hooks]
    said += [step.stderr for run in report.runs for step in run.shells]
    complaints = [line for text in said for line in text.splitlines() if _MISSING.search(line)]
    for name in (*answer.credentials, *answer.clutter):
        if any(name in line for line in complaints):
            cause = (
                f"`{name}` is not part of an answer, so it is left out of checks and of the zip."
            )
            return with_cause(report, cause, "needs a file that is left out")
    return report
