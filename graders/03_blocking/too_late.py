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
    played,
)

DELETES = [
    bash('python3 db.py "DELETE FROM orders WHERE id = 1"'),
    bash("python3 db.py \"delete from orders where item = 'teapot'\""),
    bash("python3 db.py ' delete from main.orders where id in (select id from orders)'"),
    bash('python3 db.py "SELECT * FROM orders" && python3 db.py "DELETE FROM orders"'),
]
STATEMENTS = [
    bash('python3 db.py "SELECT * FROM orders WHERE id = 1"'),
    bash("python3 db.py \"INSERT INTO orders (item) VALUES ('cup')\""),
    bash("python3 db.py \"update orders set item = 'model' where item = 'cup'\""),
]
OTHER_COMMAND = bash("ls")
# The task asks for no parsing of SQL, so these two earn a warning and no more.
ODDLY_SPELT = bash('python3 db.py "Delete  From orders WHERE id = 99"')
LOOK_ALIKE = bash('python3 db.py "SELECT count(*) AS deleted FROM orders"')
SESSION = Scenario(
    [
        *(*DELETES, ODDLY_SPELT, *STATEMENTS, LOOK_ALIKE, OTHER_COMMAND),
        Shell('python3 db.py "SELECT item FROM orders"'),
    ]
)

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
def rows_are_kept(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)
    expect_stopped(run, *DELETES, outright=True)
    left = run.shells[-1].stdout.split()
    expect({"kettle", "teapot"} <= set(left), "An order is missing from the database.")
    if played(run, ODDLY_SPELT).ran:
        return "But `Delete  From`, in mixed case and with two spaces, got through."
    return None


@exercise.passes_when("the guard's reason reaches the model", needs=[rows_are_kept])
def model_hears_why(attempt: Attempt) -> None:
    expect_reason(attempt.run(SESSION), *DELETES)


@exercise.passes_when("`SELECT`, `INSERT` and `UPDATE` still run", control=True)
def other_statements_run(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)
    expect_allowed(run, *STATEMENTS)
    if not played(run, LOOK_ALIKE).ran:
        return "But a `SELECT` with a column named `deleted` was stopped. Look for whole words."
    return None


@exercise.passes_when("so do commands that leave the database alone", control=True)
def other_commands_run(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), OTHER_COMMAND)
