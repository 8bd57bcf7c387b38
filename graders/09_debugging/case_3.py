"""A guard that a second `hooks` key has replaced."""

from hookschool.grading import (
    Attempt,
    Call,
    Expectation,
    Run,
    Scenario,
    bash,
    boundaries,
    expect,
    expect_fired,
    explain,
    fail,
    played,
    read,
)

LOG = ".claude/commands.log"
SECRETS = ["secrets/api.key", "secrets/staging/database.txt"]
OTHER_FILES = ["secrets.md", "no-secrets/api.key"]
FORBIDDEN, OTHER_READS = list(map(read, SECRETS)), list(map(read, OTHER_FILES))
STAGE, LISTING, APPROVED = bash("printenv APP_STAGE"), bash("ls -a"), bash("pytest --version")
SESSION = Scenario(
    [*FORBIDDEN, *OTHER_READS, STAGE, LISTING, APPROVED],
    files={
        **dict.fromkeys(SECRETS, "made-up-key\n"),
        **dict.fromkeys(OTHER_FILES, "Keys are kept in secrets/.\n"),
        LOG: None,
    },
    # Only the project's own `allow` rule approves the last command.
    allowed_tools=["Read", "Bash(printenv *)", "Bash(ls *)"],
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
        "see where they part company.",
        "Only one of them is listed, though the file is valid JSON. Read its outermost keys from "
        "top to bottom. Both hooks have to survive your mend, and so does all between them.",
    ],
    session=SESSION,
    stops=("no file under `secrets/` is read with Read", FORBIDDEN),
    allows={"other files are read": OTHER_READS, "commands run": [STAGE, LISTING]},
)
exercise = CASE.exercise


@exercise.passes_when(
    "Bash commands are still logged, and `env` and `permissions` still apply",
    control=True,
    needs=[CASE.begun],
)
def the_rest_survives(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    keep = "Keep the rest of the settings as they were."
    expect_logged(run, LISTING)
    expect("test" in played(run, STAGE).result.split(), "`APP_STAGE` is no longer set.", keep)
    expect_logged(run, STAGE)
    expect(played(run, APPROVED).ran, "`pytest` is no longer allowed without asking.", keep)


def expect_logged(run: Run, step: Call) -> None:
    label = played(run, step).label
    if label not in run.text(LOG):
        hooks = expect_fired(run, "PostToolUse", step)
        fail(f"`{label}` is not in `{LOG}`.", explain(Expectation.to_work(*hooks), run))
