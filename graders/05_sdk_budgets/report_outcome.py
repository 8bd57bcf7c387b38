"""Turn each ending of a session into a line and an exit code that CI can use."""

from hookschool.grading import ApiError, Attempt, Exercise, Say, agents, bash, expect

FINISHED = agents.agent_run(
    "a finished task", bash("ls", (21_000, 900)), Say("Fixed.", (23_000, 400))
)
RUNAWAY = agents.agent_run("a runaway", *[bash("false", (17_000, 700))] * 12)
REFUSED = agents.agent_run("an API error", bash("ls", (29_000, 300)), ApiError())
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


@exercise.passes_when("it prints the subtype and the true cost, however the run ends")
def outcome_is_printed(attempt: Attempt) -> None:
    for run in attempt.run_all(ENDINGS):
        agents.expect_report(run)


@exercise.passes_when("it exits 0, 3 or 1, as in the table")
def exit_code_tells(attempt: Attempt) -> None:
    finished, runaway, refused = attempt.run_all(ENDINGS)
    for run, subtype in ((finished, "success"), (runaway, "error_max_turns")):
        ended = agents.ending_of(run).subtype
        what = f"With {run.scenario.title}, the run ended in `{ended}`."
        expect(ended == subtype, what, "Put the options back to `max_turns=5` and no budget.")
    agents.expect_exit(finished, 0, "`sys.exit` is given whatever `main()` returns.")
    agents.expect_exit(runaway, 3, "The subtype was `error_max_turns`.")
    agents.expect_exit(
        refused, 1, "After an API error the subtype is `success`. Look at `is_error`."
    )


@exercise.passes_when("no ending prints a traceback")
def nothing_is_raised(attempt: Attempt) -> None:
    for run in attempt.run_all(ENDINGS):
        agents.expect_no_traceback(run)
