"""What the matcher exercises ask: the supplied script starts for these calls, and nothing else."""

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.failure import expect_each, fail
from hookschool.grading.guards import expect_fired, played
from hookschool.harness import Call, Run
from hookschool.project import quote

SCRIPT = ".claude/hooks/note.sh"
NOTES = ".claude/noted.jsonl"


def expect_noted(run: Run, event: str, *steps: Call) -> None:
    """The supplied script runs on this event for each of these calls, and they go ahead."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not call.ran:
            fail(f"{quote(call.label)} did not run.", explain(Expectation.to_allow(call), run))
        hooks = expect_fired(run, event, step)
        what = f"A hook fired for {quote(call.label)}, but `{NOTES}` gained nothing."
        if NOTES not in call.changed:
            why = f"The handler's command has to run `{SCRIPT}`, with the payload on its stdin."
            fail(what, explain(Expectation.to_work(*hooks), run) or why)

    expect_each(steps, check)


def expect_no_hook(run: Run, *steps: Call, right_tool: bool = False) -> None:
    """No hook starts for these calls. With `right_tool`, only their arguments rule them out."""

    def check(step: Call) -> None:
        call = played(run, step)
        for hook in call.hooks:
            fail(
                f"A hook started for {quote(call.label if right_tool else call.tool)}.",
                explain(Expectation("skip_call" if right_tool else "skip_tool", hooks=[hook]), run)
                or f"It is {quote(hook.command)}, on `{hook.event}`.",
            )

    expect_each(steps, check)
