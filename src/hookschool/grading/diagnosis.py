"""A grader's usual questions to the diagnosis. Each gives the causes, the root cause first."""

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.guards import crashed
from hookschool.harness import HookRun, Run, ToolCall
from hookschool.project import Finding, quote

__all__ = [
    "Finding",
    "crash_in",
    "faults_in",
    "quote",
    "why_no_reason",
    "why_not_stopped",
    "why_silent",
    "why_started",
    "why_stopped",
]


def why_silent(run: Run, event: str, subject: str = "") -> list[Finding]:
    """`subject` is what the event's matcher sees, such as a tool's name."""
    return explain(Expectation.to_fire(event, subject), run)


def why_started(run: Run, hook: HookRun, *, right_tool: bool = False) -> list[Finding]:
    return explain(Expectation("skip_call" if right_tool else "skip_tool", hooks=[hook]), run)


def faults_in(run: Run, *hooks: HookRun) -> list[Finding]:
    """Empty if these hooks ran cleanly."""
    return explain(Expectation.to_work(*hooks), run)


def crash_in(run: Run, hook: HookRun) -> Finding | None:
    """The cause, if the hook's exit 2 was a crash and not a decision."""
    return next(iter(faults_in(run, hook)), None) if crashed(run, hook) else None


def why_not_stopped(run: Run, call: ToolCall) -> list[Finding]:
    return explain(Expectation.to_block(call), run)


def why_stopped(run: Run, call: ToolCall) -> list[Finding]:
    return explain(Expectation.to_allow(call), run)


def why_no_reason(run: Run, call: ToolCall) -> list[Finding]:
    return explain(Expectation.to_give_a_reason(call), run)
