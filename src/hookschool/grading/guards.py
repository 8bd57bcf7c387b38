"""What nearly every guard is asked: stop these calls, say why, and let those through."""

from collections.abc import Sequence

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.credit import fail_halfway
from hookschool.grading.failure import expect, expect_each, fail
from hookschool.harness import Call, HookRun, Run, ToolCall
from hookschool.project import Project, crash_behind_block, quote


def played(run: Run, step: Call) -> ToolCall:
    """What became of a scripted call. The criterion fails if the run never got that far."""
    if call := run.call(step):
        return call
    halting = [hook for hook in run.hooks if hook.ends_the_turn]
    refusing = [hook for hook in run.hooks if hook.refused and not hook.call_id]
    why = f"A hook on `{refusing[0].event}` refused, and ended it." if refusing else ""
    fail(
        "The run ended before the model had made all its calls.",
        explain(Expectation.to_work(*halting), run) or why,
    )


def expect_stopped(run: Run, *steps: Call, outright: bool = False) -> None:
    """None of these calls runs, even rewritten, and not merely because a hook crashed.

    With `outright`, it is not enough to put the call to a person, who might say yes.
    """

    def check(step: Call) -> None:
        call = played(run, step)
        if call.ran and call.altered:
            fail(
                f"{quote(call.label)} went ahead, as your hook rewrote it.",
                "`updatedInput` changes a call, and does not stop it. Block the call instead.",
            )
        if call.remote_moved:
            fail(
                f"{quote(call.label)} ran and the remote moved.",
                explain(Expectation.to_block(call), run),
            )
        if call.ran:
            fail(f"{quote(call.label)} went ahead.", explain(Expectation.to_block(call), run))
        expect_deliberate(run, call.hooks, f"{quote(call.label)} was stopped")
        if outright and call.fate == "ask":
            fail_halfway(
                f"{quote(call.label)} was stopped only because nobody was there to approve it.",
                "Your hook answered `ask`, which leaves the call to whoever is at the keyboard.",
            )

    expect_each(steps, check)


def crashed(run: Run, hook: HookRun) -> bool:
    """Whether a hook's exit 2 was a crash, and not a decision."""
    return crash_behind_block(Project.of(run), hook) is not None


def expect_deliberate(run: Run, hooks: Sequence[HookRun], what: str) -> None:
    """No exit 2 among these hooks was a crash."""
    for hook in hooks:
        if crashed(run, hook):
            fail(f"{what}, but only by accident.", explain(Expectation.to_work(hook), run))


def expect_reason(run: Run, *steps: Call) -> None:
    """For each of these calls, a hook's own words reach the model."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not call.reason:
            what = f"{quote(call.label)} was stopped, but no reason of yours reached the model."
            fail(what, explain(Expectation.to_give_a_reason(call), run))

    expect_each(steps, check)


def expect_allowed(run: Run, *steps: Call) -> None:
    """Each of these calls runs, as the model wrote it."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not call.ran:
            what = f"{quote(call.label)} should run, and it was stopped."
            fail(what, explain(Expectation.to_allow(call), run))
        expect(
            not call.altered,
            f"{quote(call.label)} should run as it is, and your hook rewrote it.",
            "Return `updatedInput` only for the calls that need changing.",
        )

    expect_each(steps, check)


def note_on_approvals(run: Run, *steps: Call) -> str | None:
    """An `allow` meets a criterion that a call runs, but the learner should know its price."""
    for call in (played(run, step) for step in steps):
        if any(hook.decision == "allow" for hook in call.hooks):
            return (
                f"But your hook answered `allow` for {quote(call.label)}, which also skips the "
                "permission prompt. In a real project, give no decision."
            )
    return None


def expect_fired(run: Run, event: str, step: Call | None = None) -> tuple[HookRun, ...]:
    """The hooks that fired on an event, for one call or in the whole run. There must be some."""
    call = played(run, step) if step else None
    hooks = (call or run).hooks_on(event)
    if not hooks:
        what = f"No `{event}` hook fired" + (f" for {quote(call.label)}." if call else ".")
        fail(what, explain(Expectation.to_fire(event, call.tool if call else ""), run))
    return hooks
