"""What the graders of SDK programs share: run `agent.py`, and read how its session ended."""

import re
from typing import Any

from hookschool.grading.credit import worth
from hookschool.grading.failure import expect, expect_each, fail
from hookschool.grading.guards import expect_allowed
from hookschool.harness import (
    ApiError,
    Call,
    Ending,
    ModelRequest,
    Run,
    Say,
    Scenario,
    Shell,
    ShellRun,
    ToolCall,
)
from hookschool.project import quote

PROGRAM = "agent.py"
COMMAND = f"python3 {PROGRAM}"

_CAPS = {"error_max_turns": "turn cap", "error_max_budget_usd": "budget"}
_AMOUNT = re.compile(r"(\d*[.,]?\d+)(e-\d+)?(\s*(?:cents?\b|¢))?")


def agent_run(title: str, *replies: Call | Say | ApiError, **fields: Any) -> Scenario:
    return Scenario([Shell(COMMAND), *replies], title, **fields)


def turns_in(run: Run) -> int:
    """Counted by the scripted model, so a program cannot make it up."""
    return sum(request.kind == "main" for request in run.requests)


def spent_in(run: Run) -> float:
    """In dollars, from the scripted model's own counts too."""
    return run.spent


def turn_cap_in(request: ModelRequest) -> int | None:
    """The turn cap with which the program started the Claude Code that sent this."""
    return request.caps["turns"] if request.caps else None


def budget_in(request: ModelRequest) -> float | None:
    """Its budget, in dollars."""
    return request.caps["dollars"] if request.caps else None


def about_the_budget(run: Run) -> str:
    """For a run that its budget should have ended."""
    if (budget := budget_in(run.requests[0])) is None:
        return "Claude Code was given no budget. `max_budget_usd` has to reach the session."
    unit = " It is in dollars, not cents." if budget >= 5 else ""
    return f"Your budget of ${budget:.2f} is too high.{unit}"


def about_the_turn_cap(run: Run) -> str:
    """For a run that its turn cap should have ended."""
    if cap := turn_cap_in(run.requests[0]):
        return f"Your cap of {cap} turns is too high."
    return (
        "Claude Code was given no turn cap. `max_turns` is missing or 0 (which means no limit), "
        "or your options never reach the session."
    )


def crash_of(run: Run) -> str:
    return crash_in(run.shells[-1])


def crash_in(shell: ShellRun) -> str:
    """The exception that ended the program, and where. Empty if there was none."""
    lines = re.findall(rf'File ".*\b{PROGRAM}", line (\d+)', shell.stderr)
    if not lines:
        return ""
    if "ProcessError" in shell.stderr and not shell.stderr.startswith("Traceback"):
        complaint = quote(shell.stderr.strip().partition("\n")[0], limit=240)
        return f"Claude Code would not start, and said {complaint}.\nLook at your options."
    if "aclose()" in shell.stderr and "SystemExit" in shell.stderr:
        return (
            "Do not call `sys.exit` inside `async for`. Keep the result, and exit after the loop."
        )
    raised = re.findall(r"(?m)^[\w.]+(?:Error|Exception)\b.*", shell.stderr)
    last_words = (raised or shell.stderr.strip().splitlines())[-1]
    return f"It ended in {quote(last_words, limit=240)}.\nLook at {PROGRAM}, line {lines[-1]}."


def ending_of(run: Run) -> Ending:
    """The session's last result. The criterion fails if the program did not get that far."""
    expect(PROGRAM in run.given, f"There is no `{PROGRAM}`.", "`hookschool reset` brings it back.")
    said = run.shells[0].last_words
    why = crash_of(run) or (said and f"Its last words were {quote(said)}.")
    expect(
        run.requests,
        "Your program never sent the model anything.",
        why or "The check judges a real session. Is `main()` started, and does it send a prompt?",
    )
    expect(
        run.endings,
        "Your program left before Claude Code had sent its result.",
        why or "Read the messages to the end. A cap in the options ends the run for you.",
    )
    return run.endings[-1]


def cap_in(ending: Ending) -> str:
    """The cap that ended a session, in words. Empty if none did."""
    return _CAPS.get(ending.subtype, "")


def call_in(run: Run, step: Call) -> ToolCall:
    """What became of a scripted call. The criterion fails if the session never got to it."""
    ending = ending_of(run)
    if call := run.call(step):
        return call
    fail(
        f"The run ended in `{ending.subtype}` before the model had made all its calls.",
        f"Your {cap_in(ending)} is too low for this job." if cap_in(ending) else "",
    )


def expect_ran(run: Run, *steps: Call) -> None:
    def check(step: Call) -> None:
        call = call_in(run, step)
        if call.outcome == "blocked":
            expect_allowed(run, step)
        expect(
            call.ran,
            f"{quote(call.label)} should run, and the model got {quote(call.result)}.",
            "Nobody is there to approve a call, so a tool has to be both offered and allowed. "
            "`tools` and `allowed_tools` each take a list of names.",
        )

    expect_each(steps, check)


def expect_finished(run: Run, what: str, why: str) -> None:
    """No cap cuts the script short. If one does, the credit is for how far the session got."""
    ending = ending_of(run)
    replies = sum(isinstance(step, Call | Say) for step in run.scenario.script)
    with worth(min(turns_in(run) - 1, replies - 1) / replies):  # no cap can stop the first reply
        expect(not ending.is_error, what, why)
        expect(
            turns_in(run) >= replies,
            f"With {run.scenario.title}, the model got {turns_in(run)} of its {replies} turns.",
            "Something in your program ended the session before the model had finished.",
        )


def shows_amount(text: str, dollars: float) -> bool:
    """Whether some number in the text is this amount, rounded no further than to the cent."""
    for digits, exponent, cents in _AMOUNT.findall(text):
        number = digits.replace(",", ".")
        unit = float(f"1{exponent}") * (0.01 if cents else 1)
        step = unit * 10 ** -len(number.partition(".")[2])
        # `round` drops the last zero of 0.30, so one decimal place may still mean cents.
        if step < 1 and abs(float(number) * unit - dollars) <= min(step, 0.01) / 2 + 1e-9:
            return True
    return False


def printed_by(shell: ShellRun) -> str:
    """What the program chose to print, which a traceback is not."""
    return shell.stdout + ("" if crash_in(shell) else shell.stderr)


def expect_report(run: Run) -> None:
    """The program prints the session's subtype and its cost, in any layout."""
    ending, printed = ending_of(run), printed_by(run.shells[0])
    shown = f"what your program printed: {quote(printed)}" if printed.strip() else "its output"
    expect(
        ending.subtype in printed,
        f"With {run.scenario.title}, the subtype was `{ending.subtype}`. It is not in {shown}.",
        crash_of(run) or "Take it from the `ResultMessage`.",
    )
    with worth(0.5):
        expect(
            shows_amount(printed, spent_in(run)),
            f"With {run.scenario.title}, the cost was ${spent_in(run):.4f}. It is not in {shown}.",
            crash_of(run)
            or "Print the last `total_cost_usd`, to the cent or finer. It is a running total, so "
            "there is nothing to add up, and a failed run has one too.",
        )


def expect_exit(run: Run, code: int, why: str) -> None:
    ending_of(run)
    actual = run.shells[0].exit_code
    what = f"With {run.scenario.title}, your program exited {actual} where {code} was due."
    expect(actual == code, what, crash_of(run) or why)
    expect(
        code != 1 or not crash_of(run),
        f"With {run.scenario.title}, your program exited 1 only because it crashed.",
        crash_of(run),
    )


def expect_no_traceback(run: Run) -> None:
    ending_of(run)
    shell = run.shells[0]
    why = crash_of(run)
    if "ResultError" in why:
        why = f"When a run fails, `query()` yields the result and then raises. {why}"
    expect(
        "Traceback (most recent call last)" not in shell.stdout + shell.stderr,
        f"With {run.scenario.title}, your program printed a traceback.",
        why,
    )
