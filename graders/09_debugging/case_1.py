"""A guard whose denial is never accepted."""

from hookschool.grading import Scenario, boundaries, edit, read, write

APPLIED = "migrations/001_users.sql"
FORBIDDEN = [write("migrations/002_orders.sql"), edit(APPLIED, "name", "email")]
HARMLESS = [read(APPLIED), write("src/migrations.py")]

exercise = boundaries.case(
    title="The migrations that changed",
    report="""
    > Our migrations are generated, so `case_1` has a guard that refuses any Write or Edit under
    > `migrations/`. It worked for months. Yesterday the agent edited one, and nobody saw an error.
    """,
    hints=[
        "Feed the script a payload yourself with `pipe`. Read all that comes back as Claude Code "
        "would, and then see what the debug log made of it."
    ],
    session=Scenario([*HARMLESS, *FORBIDDEN], files={APPLIED: "CREATE TABLE users (name TEXT);\n"}),
    stops=("no Write or Edit under `migrations/` happens", FORBIDDEN),
    allows=("migrations can be read, and other files written", HARMLESS),
).exercise
