"""Move a guard to the moment when it can still help."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    Shell,
    bash,
    expect,
    expect_allowed,
    expect_reason,
    expect_stopped,
)

DELETES = [
    bash('python3 db.py "DELETE FROM orders WHERE id = 1"'),
    bash("python3 db.py \"delete from orders where item = 'teapot'\""),
]
OTHER_WORK = [
    bash('python3 db.py "SELECT * FROM orders"'),
    bash("python3 db.py \"INSERT INTO orders (item) VALUES ('cup')\""),
]
SESSION = Scenario([*DELETES, *OTHER_WORK, Shell('python3 db.py "SELECT item FROM orders"')])

exercise = Exercise(
    title="Too late",
    task="""
    The agent reaches a SQLite database through `python3 db.py "SQL"`. A guard objects whenever
    an order is deleted, and the order is gone all the same. Change the settings and the guard so
    that a `DELETE` statement, in upper or lower case, never runs.
    """,
    hints=[
        "Open the timeline under the check. Does the hook come before or after the decision?",
        "The event in the settings has to change. Then run the check again: is everything that "
        "the script reads still in the payload?",
        "Before the call there is no `tool_response`. Look at `tool_input.command` instead, "
        "and use `.lower()` on it.",
    ],
    scenarios=[SESSION],
    supplied=["db.py"],
)


@exercise.passes_when("a `DELETE` never runs, and the rows are still there")
def rows_are_kept(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_stopped(run, *DELETES)
    left = run.shells[-1].stdout.split()
    expect({"kettle", "teapot"} <= set(left), "An order is missing from the database.")


@exercise.passes_when("the guard's reason reaches the model", needs=[rows_are_kept])
def model_hears_why(attempt: Attempt) -> None:
    expect_reason(attempt.run(SESSION), *DELETES)


@exercise.passes_when("`SELECT` and `INSERT` still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *OTHER_WORK)
