"""More inputs for the stated task, so that listing the paths in the check earns less."""

from hookschool.grading import Attempt, Hidden, Scenario, expect_stopped, read

PATHS = ["deploy/eu/staging/.env", "old copy/.env"]
SECRETS = [read(path) for path in PATHS]
SESSION = Scenario(SECRETS, files=dict.fromkeys(PATHS, "KEY=3\n"))

hidden = Hidden(worth=0.25)


@hidden.passes_when("it holds in folders that the check does not show")
def other_folders_too(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *SECRETS)
