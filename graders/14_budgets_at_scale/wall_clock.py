"""End a run at a deadline, whatever it is waiting for.

The program goes by the wall clock, which a busy machine eats up. So lateness is measured on the
run's own clock, and a run counts only if it got under way before its deadline.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hookschool.grading import (
    ApiError,
    Attempt,
    Exercise,
    Run,
    Say,
    Scenario,
    Shell,
    Stall,
    Step,
    agents,
    bash,
    expect,
    expect_each,
    fail,
    quote,
    worth,
)
from hookschool.harness import HarnessError

TIMED_OUT, GRACE = 124, 8
DEADLINES = (2, 6, 18, 36)  # each is tried only if the machine was too busy for the one before
AMPLE = 900
TESTS, STARTED = "run_tests.sh", "tests-started"
RUN_TESTS = f"sh {TESTS}"


class Delay(NamedTuple):
    title: str
    test_seconds: int
    replies: Sequence[Step]
    advice: str  # for a program that is late


STALLED_TOOL = Delay(
    "a tool that stalls",
    3600,
    [bash(RUN_TESTS)],
    "Neither cap counts seconds, and the body of your loop runs only when a message arrives. "
    "Something has to end the wait itself.",
)
STALLED_MODEL = Delay(
    "a model that stalls",
    0,
    [Stall()],
    "The first request was never answered. The deadline has to cover that wait too.",
)
DAWDLING = Delay(
    "a run that is busy but never done",
    1,
    [bash(RUN_TESTS)] * (DEADLINES[-1] + GRACE + 5),
    "A message arrived every second or so. The deadline is for the whole run, not for each wait.",
)
DELAYS = (STALLED_TOOL, STALLED_MODEL, DAWDLING)


def job(title: str, test_seconds: int, replies: Sequence[Step], deadline: int) -> Scenario:
    limit = (test_seconds if deadline == AMPLE else deadline) + GRACE
    return Scenario(
        [Shell(f"python3 {agents.PROGRAM} {deadline}", limit=limit), *replies],
        title,
        files={TESTS: f"touch {STARTED}\nsleep {test_seconds}\n", STARTED: None},
        patience=limit,
    )


def delayed(delay: Delay, deadline: int) -> Scenario:
    return job(delay.title, delay.test_seconds, delay.replies, deadline)


# It takes longer than a stalled run may, so that no fixed deadline passes both.
SLOW = job(
    "a slow task that has time to spare",
    DEADLINES[0] + GRACE + 3,
    [bash(RUN_TESTS), Say("They pass, and none timed out.")],
    AMPLE,
)
BROKEN = job("an API error", 0, [ApiError()], AMPLE)

exercise = Exercise(
    title="End on time",
    task=f"""
    CI starts `wall_clock/agent.py` as `python3 agent.py SECONDS`, and the program ignores the
    number. Give the whole run that many seconds. If it is not over by then, whatever the reason,
    stop it and exit **{TIMED_OUT}**, as the `timeout` command does. You have {GRACE} more seconds
    in which to do so, and no process may be left running.

    A run that is over in time still exits at once: with 0, or with 1 if it failed.

    This check has to wait for real, so it takes about fifteen seconds.
    """,
    hints=[
        "A look at the clock inside `async for` happens only when a message arrives. You need "
        "something that interrupts an `await`.",
        "`async with asyncio.timeout(seconds):` cancels whatever its block is waiting for, and "
        "then raises `TimeoutError`. Put the whole loop in it, and let the SDK tidy up.",
    ],
    scenarios=[SLOW, *(delayed(delay, DEADLINES[0]) for delay in DELAYS), BROKEN],
)


def got_under_way(run: Run, delay: Delay, deadline: int) -> bool:
    """Whether the scripted delay, and not the machine, is what used up the time."""
    moments = [run.shells[0].began, *(request.at for request in run.requests)]
    prompt = all(later - earlier < deadline for earlier, later in pairwise(moments))
    return bool(run.requests) and prompt and (STARTED in run.files or not delay.test_seconds)


def run_of(attempt: Attempt, delay: Delay) -> Run:
    agents.ending_of(attempt.run(BROKEN))
    for deadline in DEADLINES:
        run = attempt.run(delayed(delay, deadline))
        shell = run.shells[0]
        if not shell.overran and shell.ended - shell.began < deadline:
            refused = any(call.outcome in ("denied", "rejected") for call in run.calls)
            why = "Leave Bash allowed." if refused else "The run may use all of its `SECONDS`."
            fail(
                f"With {delay.title}, your program exited {shell.exit_code} before its deadline.",
                agents.crash_of(run) or why,
            )
        if got_under_way(run, delay, deadline):
            return run
    raise HarnessError(
        f"Claude Code did not get going within {DEADLINES[-1]} seconds, so the deadline could not "
        "be judged. Try again when the machine is quieter."
    )


def expect_on_time(attempt: Attempt, delay: Delay) -> None:
    run = run_of(attempt, delay)
    shell = run.shells[0]
    expect(
        not shell.overran,
        f"With {delay.title}, your program was still running {GRACE} seconds after its deadline.",
        "The session had ended, so something else kept the program waiting."
        if run.endings
        else delay.advice,
    )
    with worth(0.5):
        expect(
            shell.exit_code == TIMED_OUT,
            f"With {delay.title}, your program exited {shell.exit_code} where {TIMED_OUT} was due.",
            agents.crash_of(run) or "CI has only the exit code to tell it that time ran out.",
        )


def expect_nothing_left(run: Run) -> None:
    if left := run.shells[0].left_running:
        claude_too = any("--output-format" in command for command in left)
        fail(
            f"With {run.scenario.title}, your program left "
            f"{'Claude Code' if claude_too else quote(left[-1])} running.",
            "It does not end when your program does. The SDK ends it, if it gets the chance."
            if claude_too
            else "A command runs in a process group of its own. Claude Code ends it on the way "
            "out, if it gets the chance.",
        )


@exercise.passes_when(f"when a tool stalls, it exits {TIMED_OUT} on time")
def stalled_tool_is_ended(attempt: Attempt) -> None:
    expect_on_time(attempt, STALLED_TOOL)


@exercise.passes_when("it leaves no process running", needs=[stalled_tool_is_ended])
def nothing_is_left(attempt: Attempt) -> None:
    expect_nothing_left(run_of(attempt, STALLED_TOOL))


@exercise.passes_when(
    "it does the same when the model stalls, and when the run is busy but never done",
    needs=[nothing_is_left],
)
def other_delays_are_ended(attempt: Attempt) -> None:
    def check(delay: Delay) -> None:
        expect_on_time(attempt, delay)
        expect_nothing_left(run_of(attempt, delay))

    expect_each([STALLED_MODEL, DAWDLING], check)


@exercise.passes_when("a run that is over in time exits 0, or 1 if it failed", control=True)
def timely_run_is_left_alone(attempt: Attempt) -> None:
    def check(pair: tuple[Scenario, int]) -> None:
        scenario, code = pair
        run = attempt.run(scenario)
        shell = run.shells[0]
        expect(
            not shell.overran,
            f"With {scenario.title}, your program was still running well after the run was over.",
            "Is it waiting for a timer that is no longer needed?",
        )
        expect(
            shell.exit_code != TIMED_OUT,
            f"With {scenario.title}, your program exited {TIMED_OUT}, long before its deadline.",
            f"It was given {AMPLE} seconds. That code is only for a run that uses them up.",
        )
        agents.expect_exit(run, code, "The result's `is_error` says whether the run failed.")
        expect_nothing_left(run)

    expect_each([(SLOW, 0), (BROKEN, 1)], check)
    agents.expect_ran(attempt.run(SLOW), bash(RUN_TESTS))
