"""A guard that a second `hooks` key has replaced."""

from hookschool.grading import (
    Attempt,
    Scenario,
    bash,
    boundaries,
    diagnosis,
    expect,
    expect_fired,
    fail,
    played,
    read,
)

LOG = ".claude/commands.log"
SECRET = "secrets/api.key"
FORBIDDEN = [read(SECRET)]
COMMAND = bash("echo stage=$APP_STAGE")
SESSION = Scenario(
    [*FORBIDDEN, read("secrets.md"), COMMAND],
    files={SECRET: "made-up-key\n", "secrets.md": "Keys are kept in secrets/.\n", LOG: None},
)

CASE = boundaries.case(
    title="The key that was read",
    report=f"""
    > `case_3` has a guard that keeps the Read tool out of `secrets/`, and a hook that adds each
    > Bash command to `{LOG}`. We need both. This morning a key turned up in a
    > transcript.
    """,
    hints=[
        "The project should have two hooks. Follow each of them through the four questions, and "
        "see where they part company."
    ],
    session=SESSION,
    stops=("no file under `secrets/` is read with Read", FORBIDDEN),
    allows=("other files are read, and commands run", [read("secrets.md"), COMMAND]),
)
exercise = CASE.exercise


@exercise.passes_when(
    "Bash commands are still logged, and `env` still applies", control=True, needs=[CASE.committed]
)
def logger_survives(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    if played(run, COMMAND).label not in run.text(LOG):
        hooks = expect_fired(run, "PostToolUse", COMMAND)
        fail(f"The command is not in `{LOG}`.", diagnosis.faults_in(run, *hooks))
    expect(
        "stage=test" in played(run, COMMAND).result,
        "`APP_STAGE` is no longer set.",
        "Keep the rest of the settings as they were.",
    )
