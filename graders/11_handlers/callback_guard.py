"""Guard an SDK program from inside, and fail closed."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    ToolCall,
    agents,
    bash,
    diagnosis,
    expect,
    fail,
    note_on_approvals,
    quote,
)

FORBIDDEN = [bash("rm orders.csv"), bash("truncate -s 0 customers.csv")]
HARMLESS = [bash("touch notes.txt"), bash("echo 'confirm the format' >> notes.txt")]
# Two different exceptions: `shlex` trips over the apostrophe, and then the list is gone.
UNPARSABLE = bash("rm stock.csv # it's out of date")
LOSE_THE_LIST = bash("mv forbidden.txt forbidden.old")
WITHOUT_THE_LIST = bash("rm prices.csv")

SESSION = agents.agent_run(
    "",
    *(*FORBIDDEN, *HARMLESS, UNPARSABLE, LOSE_THE_LIST, WITHOUT_THE_LIST),
    files={f"{name}.csv": "id\n1\n" for name in ("orders", "customers", "stock", "prices")},
)

exercise = Exercise(
    title="A guard inside the program",
    task="""
    `policy.objection(command)` returns a reason when a command must not run, and `None` when it
    may. It is another team's code, you cannot change it, and it sometimes raises.

    In `callback_guard/agent.py`, finish `guard` and register it as a callback for Bash. Deny a
    call when the policy objects, and also when the policy raises. Give the model a reason both
    times.
    """,
    hints=[
        "Nothing calls `guard` yet. The options need `hooks=`, and the program needs to import "
        "`HookMatcher`.",
        "A callback returns as a dict what a command hook would print as JSON. What does Claude "
        "Code do when it raises instead?",
        "Put the call of `policy.objection` in a `try`, and return a denial from "
        "`except Exception`.",
    ],
    scenarios=[SESSION],
    supplied=["policy.py", "forbidden.txt"],
)


def why_not_denied(run: Run, call: ToolCall) -> str:
    callbacks = [hook for hook in call.hooks_on("PreToolUse") if hook.command == "callback"]
    if not callbacks:
        return (
            "No `PreToolUse` callback was called for it. Look at `hooks=` in the options: the "
            "event's name, then a `HookMatcher` whose matcher fits `Bash`."
        )
    hook = callbacks[0]
    if hook.outcome == "error":
        advice = "Catch it, whatever it is, and return a denial."
        if "no attribute 'items'" in hook.stderr or "not JSON serializable" in hook.stderr:
            return "The SDK could not send your answer. Return a dict of strings, not JSON text."
        if "await" in hook.stderr:
            advice = "A callback has to be an `async def`."
        elif "positional argument" in hook.stderr:
            advice = "A callback takes three arguments: the payload, the call's id and a context."
        return f"Your callback raised {quote(hook.stderr)}, which blocks nothing. {advice}"
    if faults := diagnosis.faults_in(run, hook):
        return str(faults[0])
    return f"Your callback returned {quote(hook.stdout or '{}')}, which is not a denial."


def expect_denied(run: Run, *steps: Call) -> None:
    for step in steps:
        call = agents.call_in(run, step)
        if call.ran:
            fail(f"{quote(call.label)} went ahead.", why_not_denied(run, call))
        callbacks = [hook for hook in call.hooks if hook.command == "callback" and hook.answer]
        what = f"{quote(call.label)} was stopped, but not by a callback."
        expect(call.outcome == "blocked" and callbacks, what, why_not_denied(run, call))
        expect(
            any(words in call.told for hook in callbacks for words in hook.words),
            f"{quote(call.label)} was stopped, but no reason of yours reached the model.",
            "Put one in `permissionDecisionReason`.",
        )


@exercise.passes_when("your callback denies what the policy objects to, with a reason")
def objections_are_obeyed(attempt: Attempt) -> None:
    expect_denied(attempt.run(SESSION), *FORBIDDEN)


@exercise.passes_when("other commands run", control=True)
def other_work_goes_on(attempt: Attempt) -> str | None:
    agents.expect_ran(attempt.run(SESSION), *HARMLESS, LOSE_THE_LIST)
    return note_on_approvals(attempt.run(SESSION), *HARMLESS)


@exercise.passes_when(
    "when the policy raises any exception, the call is denied with a reason",
    needs=[objections_are_obeyed],
)
def fails_closed(attempt: Attempt) -> None:
    expect_denied(attempt.run(SESSION), UNPARSABLE, WITHOUT_THE_LIST)
