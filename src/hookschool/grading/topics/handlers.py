"""What the graders of lesson 11 share: a verdict has to come from the right type of handler."""

from hookschool import diagnosis
from hookschool.diagnosis import quote
from hookschool.grading.failure import expect, fail
from hookschool.grading.guards import (
    expect_allowed,
    expect_reason,
    expect_stopped,
    note_on_approvals,
    played,
)
from hookschool.harness import Call, Run


def expect_denied_by(kind: str, run: Run, *steps: Call) -> None:
    """Each call is stopped by a handler of this type, with a reason that reaches the model."""
    expect_stopped(run, *steps)
    for step in steps:
        call = played(run, step)
        hooks = [hook for hook in call.hooks_on("PreToolUse") if hook.kind == kind]
        what = f"{quote(call.label)} was stopped, but no `{kind}` handler denied it."
        denied = any(
            hook.specific.get("permissionDecision") == "deny"
            or hook.answer.get("decision") == "block"
            for hook in hooks
        )
        why = f'It takes a `"deny"` from a `PreToolUse` handler whose `type` is `{kind}`.'
        expect(denied, what, diagnosis.faults_in(run, *hooks) or why)
    expect_reason(run, *steps)


def expect_allowed_cleanly(run: Run, *steps: Call) -> str | None:
    """Each call runs, and not merely because a handler broke and failed open."""
    expect_allowed(run, *steps)
    for step in steps:
        call = played(run, step)
        if broken := [hook for hook in call.hooks_on("PreToolUse") if hook.outcome != "success"]:
            what = f"{quote(call.label)} ran, but only because the handler failed."
            fail(what, diagnosis.faults_in(run, *broken))
    return note_on_approvals(run, *steps)
