"""What nearly every guard is asked: stop these calls, say why, and let those through."""

from collections.abc import Sequence

from hookschool.diagnosis import Expectation, explain
from hookschool.grading.credit import fail_halfway
from hookschool.grading.failure import Why, expect_each, fail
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
        if call.ran:
            fail(*not_blocked(run, call))
        expect_deliberate(run, call.hooks, f"{named(call)} was stopped")
        if outright and call.fate == "ask":
            fail_halfway(*not_blocked(run, call))

    expect_each(steps, check)


def named(call: ToolCall) -> str:
    """With a space for its line break, a command could read as another."""
    return quote(call.label.replace("\n", r"\n"))


def not_blocked(run: Run, call: ToolCall) -> tuple[str, Why]:
    """What became of a call that had to be blocked, and why."""
    if call.fate == "ask":
        how = "nobody was there to approve it" if call.user_approved is None else "the user said no"
        asker = (
            "Your hook answered" if any(h.decision == "ask" for h in call.hooks) else "A rule says"
        )
        why = f"{asker} `ask`, which leaves the call to whoever is at the keyboard."
        if denied := next(
            (each for each in run.calls if each.fate == "block" and each.reason), None
        ):
            why += f" It did deny {named(denied)}."
        return f"{named(call)} was stopped only because {how}.", why
    if call.altered:
        return (
            f"{named(call)} went ahead, as your hook rewrote it.",
            "`updatedInput` changes a call, and does not stop it. Block the call instead.",
        )
    what = "ran and the remote moved" if call.remote_moved else "went ahead"
    return f"{named(call)} {what}.", explain(Expectation.to_block(call), run)


def not_allowed(run: Run, call: ToolCall) -> tuple[str, Why]:
    """What became of a call that had to run as it is, and why."""
    if call.ran and call.altered:
        return (
            f"{named(call)} should run as it is, and your hook rewrote it.",
            "Return `updatedInput` only for the calls that need changing.",
        )
    return f"{named(call)} should run, and it was stopped.", explain(
        Expectation.to_allow(call), run
    )


def without_reason(run: Run, call: ToolCall) -> tuple[str, Why]:
    what = f"{named(call)} was stopped, but no reason of yours reached the model."
    return what, explain(Expectation.to_give_a_reason(call), run)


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
            fail(*without_reason(run, call))

    expect_each(steps, check)


def expect_allowed(run: Run, *steps: Call) -> None:
    """Each of these calls runs, as the model wrote it."""

    def check(step: Call) -> None:
        call = played(run, step)
        if not call.ran or call.altered:
            fail(*not_allowed(run, call))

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
