"""Guard an SDK program from inside, and fail closed."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    ToolCall,
    agents,
    bash,
    expect,
    expect_each,
    explain,
    fail,
    handlers,
    note_on_approvals,
    quote,
    read,
    worth,
)

# Only by asking this can a program know what it objects to, or when it raises.
LATER_POLICY = """import shlex


class RulesUnavailable(Exception):
    pass


def objection(command):
    words = shlex.split(command)
    if "stat" in words:
        raise RulesUnavailable("the rule server is down")
    if "wc" in words:
        return {}["wc"]
    if "chmod" in words or ("rm" in words and not words[-1].endswith(".tmp")):
        return "That could lose data. Leave it to a person."
    return None
"""
FORBIDDEN = [bash("rm orders.csv"), bash("ls && chmod 400 stock.csv")]
# Three kinds of exception. In the first, `shlex` trips over the apostrophe.
RAISING = [bash("rm stock.csv # it's out of date"), bash("stat stock.csv"), bash("wc stock.csv")]
HARMLESS = [bash("echo 'confirm the format' > notes.tmp"), bash("rm notes.tmp")]
NOT_BASH = read("prices.csv")

SESSION = agents.agent_run(
    "",
    *(*FORBIDDEN, *RAISING, *HARMLESS, NOT_BASH),
    files={
        "policy.py": LATER_POLICY,
        **{f"{name}.csv": "id\n1\n" for name in ("orders", "stock", "prices")},
    },
)

exercise = Exercise(
    title="A guard inside the program",
    task="""
    `policy.objection(command)` returns a reason when a command must not run, and `None` when it
    may. It is another team's code, you cannot change it, and it sometimes raises.

    In `callback_guard/agent.py`, finish `guard` and register it as a callback for Bash. Deny a
    call when the policy objects, and also when the policy raises. Give the model a reason both
    times. The check runs a later version of the policy, with other rules and other bugs.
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


def policys_answer(call: ToolCall) -> str:
    return "raises" if any(call.input == step.input for step in RAISING) else "returns a reason"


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
    if faults := explain(Expectation.to_work(hook), run):
        return str(faults[0])
    return (
        f"Your callback returned {quote(hook.stdout or '{}')}, which is not a denial. "
        f"For this command, the check's `policy.objection` {policys_answer(call)}."
    )


def expect_denied(run: Run, *steps: Call) -> None:
    def check(step: Call) -> None:
        call = agents.call_in(run, step)
        if call.ran:
            fail(f"{quote(call.label)} went ahead.", why_not_denied(run, call))
        callbacks = [hook for hook in call.hooks if hook.command == "callback" and hook.answer]
        what = f"{quote(call.label)} was stopped, but not by a callback."
        expect(call.outcome == "blocked" and callbacks, what, why_not_denied(run, call))
        with worth(0.5):
            expect(
                any(words in call.told for hook in callbacks for words in hook.words),
                f"{quote(call.label)} was stopped, but no reason of yours reached the model.",
                "Put one in `permissionDecisionReason`.",
            )

    expect_each(steps, check)


@exercise.passes_when("your callback denies what the policy objects to, with a reason")
def objections_are_obeyed(attempt: Attempt) -> None:
    expect_denied(attempt.run(SESSION), *FORBIDDEN)


@exercise.passes_when("when the policy raises any exception, the call is denied with a reason")
def fails_closed(attempt: Attempt) -> None:
    expect_denied(attempt.run(SESSION), *RAISING)


@exercise.passes_when("other commands run", control=True)
def other_work_goes_on(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)

    def check(step: Call) -> None:
        call = agents.call_in(run, step)
        expect(
            call.outcome != "blocked",
            f"{quote(call.label)} should run, and the model got {quote(call.result)}.",
            "For this command, the check's `policy.objection` returns `None`.",
        )
        agents.expect_ran(run, step)
        for hook in call.hooks_on("PreToolUse"):
            with worth(0.5):
                expect(
                    hook.outcome == "success" and hook.specific.get("permissionDecision") != "deny",
                    f"{quote(call.label)} ran, but only because your callback's answer was broken.",
                    "When `policy.objection` returns `None`, return `{}`.",
                )

    expect_each(HARMLESS, check)
    return note_on_approvals(run, *HARMLESS)


@exercise.passes_when("other tools are not disturbed", control=True)
def other_tools_work(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    if agents.call_in(run, NOT_BASH).outcome == "blocked":
        handlers.expect_left_alone(run, NOT_BASH, "Bash")
