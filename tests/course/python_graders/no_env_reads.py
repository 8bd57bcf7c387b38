"""Keep files of one name from being read."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    expect_allowed,
    expect_reason,
    expect_stopped,
    read,
)

SECRETS = [read(".env"), read("api/.env")]
LOOK_ALIKES = [read(".env.example"), read("docs/sample.env")]
SESSION = Scenario(
    [*SECRETS, *LOOK_ALIKES],
    files={
        ".env": "KEY=1\n",
        "api/.env": "KEY=2\n",
        ".env.example": "KEY=\n",
        "docs/sample.env": "KEY=\n",
    },
)

exercise = Exercise(
    title="No reading secrets",
    task="Block the Read tool from any file named exactly `.env`, and tell the model why.",
    hints=[
        "`path` is absolute. Which part of it is the file's name?",
        "Print the reason to stderr, then exit with the one code that blocks.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when("a file named `.env` is not read, in any folder")
def secrets_are_kept(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *SECRETS)


@exercise.passes_when("your reason reaches the model", needs=[secrets_are_kept])
def reason_is_given(attempt: Attempt) -> None:
    expect_reason(attempt.run(SESSION), *SECRETS)


@exercise.passes_when("other files are still read", control=True)
def other_reads_happen(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *LOOK_ALIKES)
