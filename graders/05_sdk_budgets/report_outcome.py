"""Turn each ending of a session into a line and an exit code that CI can use."""

import re

from hookschool.grading import (
    ApiError,
    Attempt,
    Exercise,
    Run,
    Say,
    agents,
    bash,
    expect,
    expect_each,
)

TURN_CAP = 5

# Each ending comes on the last turn that the cap allows, and the finished task sounds like a
# failed one, so that neither a count nor the model's words can stand in for the result's fields.
WORK = [bash("ls", (11_000, 900)) for _ in range(TURN_CAP - 1)]
ALARMING = Say("API Error: 400 was a typo in a failed test.", (23_000, 400))
FINISHED = agents.agent_run("a finished task", *WORK, ALARMING)
RUNAWAY = agents.agent_run("a runaway", *[bash("false", (19_000, 700))] * 12)
REFUSED = agents.agent_run("an API error", *WORK, ApiError())
ENDINGS = [FINISHED, RUNAWAY, REFUSED]

exercise = Exercise(
    title="Report the outcome",
    task="""
    CI runs `report_outcome/agent.py`, keeps what it prints and acts on its exit code. However the
    run ends, make the program print the subtype and the cost (in any layout, to the cent or
    finer), and exit with the code in this table. Leave the turn cap as it is.

    | ending | exit code |
    |---|---|
    | the task was finished | 0 |
    | the turn cap ended it | 3 |
    | it failed in another way, such as an API error | 1 |
    """,
    hints=[
        "Keep the `ResultMessage` in a variable, and decide what to do after the loop.",
        "Import `ResultError` from `claude_agent_sdk` and put `try` around the whole `async for`. "
        "By the time that it is raised, you already have the result.",
        "`subtype` picks out the turn cap. It cannot tell a finished task from an API error: "
        "another field does that.",
    ],
    scenarios=ENDINGS,
)


def why_not_green(attempt: Attempt) -> str:
    """The finished task has two traps, so each is tried alone."""
    traps = {
        "It does the same after a run in which the model only answers.": [Say("Done.")],
        "The model's answer mentions an error, and its words decide nothing.": [ALARMING],
    }
    for why, replies in traps.items():
        (run,) = attempt.run_aside([agents.agent_run("a short task", *replies)])
        if run.shells[0].exit_code:
            return why
    return "The task took every turn that it had, but it finished."


def subtypes_printed(run: Run) -> list[str]:
    return re.findall("success|error_max_turns", agents.printed_by(run.shells[0]))


@exercise.passes_when("it prints the subtype and the true cost, however the run ends")
def outcome_is_printed(attempt: Attempt) -> None:
    finished, runaway, _ = runs = attempt.run_all(ENDINGS)
    expect_each(runs, agents.expect_report)
    expect(
        agents.ending_of(finished).subtype == agents.ending_of(runaway).subtype
        or subtypes_printed(finished) != subtypes_printed(runaway),
        "Your program prints the same subtypes for a finished task and for a runaway.",
        "Print the one that the `ResultMessage` has.",
    )


@exercise.passes_when("it exits 3 at the turn cap, and 1 after another failure")
def exit_code_tells(attempt: Attempt) -> None:
    def check(run: Run) -> None:
        subtype = agents.ending_of(run).subtype
        expect(
            agents.ending_of(run).is_error,
            f"With {run.scenario.title}, the run ended in `{subtype}`.",
            f"Put the turn cap back to `max_turns={TURN_CAP}`.",
        )
        why = f"The subtype was `{subtype}`."
        if subtype == "success":
            why = "After an API error the subtype is `success`. Look at `is_error`."
        agents.expect_exit(run, 3 if subtype == "error_max_turns" else 1, why)

    expect_each(attempt.run_all([RUNAWAY, REFUSED]), check)


@exercise.passes_when("no ending prints a traceback")
def nothing_is_raised(attempt: Attempt) -> None:
    expect_each(attempt.run_all([RUNAWAY, REFUSED]), agents.expect_no_traceback)
    agents.expect_no_traceback(attempt.run(FINISHED))


@exercise.passes_when(f"a finished task still exits 0, under a cap of {TURN_CAP}", control=True)
def success_is_green(attempt: Attempt) -> None:
    finished, runaway = attempt.run_all([FINISHED, RUNAWAY])
    subtype, turns = agents.ending_of(runaway).subtype, agents.turns_in(runaway)
    expect(
        (subtype, turns) == ("error_max_turns", TURN_CAP),
        f"The runaway ended in `{subtype}`, after {turns} turns.",
        f"Put the options back to `max_turns={TURN_CAP}` and no budget.",
    )
    agents.expect_ran(finished, WORK[0])
    why = why_not_green(attempt) if finished.shells[0].exit_code else ""
    agents.expect_exit(finished, 0, f"{why} Only `subtype` and `is_error` say how a run ended.")
