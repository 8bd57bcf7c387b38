"""What the graders of lesson 11 share: a verdict has to come from the right type of handler."""

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.credit import worth
from hookschool.grading.failure import Why, expect, expect_each, fail
from hookschool.grading.guards import (
    expect_allowed,
    expect_stopped,
    note_on_approvals,
    played,
)
from hookschool.harness import Call, HookRun, Run, ToolCall
from hookschool.project import quote


def _asked(kind: str, call: ToolCall) -> list[HookRun]:
    return [hook for hook in call.hooks_on("PreToolUse") if hook.kind == kind]


def _is_singled_out(kind: str, run: Run, call: ToolCall) -> bool:
    """Whether the server picked this call out from those that it has no objection to."""
    same_tool = (other for other in run.calls if other.tool == call.tool and other.ran)
    usual = [hook for other in same_tool for hook in _asked(kind, other)]
    content = [hook for hook in usual if hook.outcome == "success" and not hook.answer]
    return bool(content) and any(
        hook.outcome != "success" or hook.answer for hook in _asked(kind, call)
    )


def why_not_asked(kind: str, run: Run, call: ToolCall) -> Why:
    if any(_asked(kind, other) for other in run.calls if other.tool == call.tool):
        return f"It was asked about another {call.tool} call. Take out the handler's `if`."
    if fired := call.hooks_on("PreToolUse"):
        return f"The handler that fired has the `type` `{fired[0].kind}`."
    return explain(Expectation.to_fire("PreToolUse", call.tool), run)


def expect_asked(kind: str, run: Run, *steps: Call) -> None:
    """A handler of this type fires before each call, so that the rule can live in the server."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not _asked(kind, call):
            what = f"No `{kind}` handler was asked before {quote(call.label)}."
            fail(what, why_not_asked(kind, run, call))

    expect_each(steps, check)


def expect_denied_by(kind: str, run: Run, *steps: Call) -> None:
    """Each call is stopped by a handler of this type, with a reason that reaches the model."""

    def check(step: Call) -> None:
        call = played(run, step)
        hooks = _asked(kind, call)
        if call.ran and hooks:
            why_not = explain(Expectation.to_block(call), run)
            # A little for the wiring, and more if only the form of the refusal is wrong.
            with worth(0.5 if _is_singled_out(kind, run, call) else 0.1):
                fail(f"{quote(call.label)} went ahead.", why_not)
        expect_stopped(run, step)
        what = f"{quote(call.label)} was stopped, but no `{kind}` handler denied it."
        denied = any(hook.refused for hook in hooks)
        why = f'It takes a `"deny"` from a `PreToolUse` handler whose `type` is `{kind}`.'
        with worth(0.5 if hooks and _is_singled_out(kind, run, call) else 0):
            if not denied:
                fail(what, explain(Expectation.to_work(*hooks), run) or why)
        with worth(0.75):
            if not call.reason:
                fail(
                    f"{quote(call.label)} was stopped, but no reason of yours reached the model.",
                    explain(Expectation.to_give_a_reason(call), run),
                )

    expect_each(steps, check)


def expect_allowed_cleanly(kind: str, run: Run, *steps: Call) -> str | None:
    """Each call runs, and not merely because a handler broke and failed open."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not call.ran:
            what = f"{quote(call.label)} should run, and it was stopped."
            fail(what, explain(Expectation.to_allow(call), run))
        expect_allowed(run, step)
        if broken := [hook for hook in call.hooks_on("PreToolUse") if hook.outcome != "success"]:
            what = f"{quote(call.label)} ran, but only because the handler failed."
            with worth(0.5):
                fail(what, explain(Expectation.to_work(*broken), run))

    expect_each(steps, check)
    return note_on_approvals(run, *steps)


def expect_left_alone(run: Run, step: Call, tool: str) -> None:
    """A handler that is meant for one tool neither stops nor trips over another's call."""
    call = played(run, step)
    hooks = call.hooks_on("PreToolUse")
    why = f"Your handler fired for `{call.tool}` too. Give its group the matcher `{tool}`."
    if not hooks:
        with worth(0.5):
            expect_allowed(run, step)
    expect(call.ran, f"{quote(call.label)} should run, and it was stopped.", why)
    expect(
        all(hook.outcome == "success" for hook in hooks),
        f"{quote(call.label)} ran, but only because the handler failed.",
        why,
    )
