"""A guard whose denial is never accepted."""

from hookschool.grading import Scenario, boundaries, edit, read, write

APPLIED = "migrations/001_users.sql"
FORBIDDEN = [
    write("migrations/002_orders.sql"),
    edit(APPLIED, "name", "email"),
    write("migrations/archive/README"),
]
READS = [read(APPLIED), read("schema.sql")]
OTHER_CHANGES = [
    write("src/migrations.py"),
    write("notes_on_migrations/003_plan.sql", "-- Compare /srv/migrations/001_users.sql\n"),
    edit("schema.sql", "name", "email"),
]
TABLE = "CREATE TABLE users (name TEXT);\n"

exercise = boundaries.case(
    title="The migrations that changed",
    report="""
    > Our migrations are generated, so `case_1` has a guard that refuses any Write or Edit under
    > `migrations/`. It worked for months. Yesterday the agent edited one, and nobody saw an error.
    """,
    hints=[
        'Feed the script a payload yourself: `pipe("case_1", ".claude/hooks/migrations.py", '
        'payload_of(write("migrations/new.sql")))`. Read all that comes back as Claude Code would.',
        "The denial is printed, and it is right. Lesson 7 began with five ways to print one: what "
        "else is on stdout here, and where does such text belong?",
    ],
    session=Scenario(
        [*READS, *OTHER_CHANGES, *FORBIDDEN], files={APPLIED: TABLE, "schema.sql": TABLE}
    ),
    stops=("no Write or Edit under `migrations/` happens", FORBIDDEN),
    allows={"other files can be changed": OTHER_CHANGES, "migrations can be read": READS},
).exercise
