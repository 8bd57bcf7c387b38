"""Let a web service decide."""

from hookschool.grading import Attempt, Exercise, Scenario, Service, bash, handlers, read

RESETS = [bash("git reset --hard"), bash("git reset --hard HEAD")]
OTHER_WORK = [bash("git reset --soft HEAD"), bash("git status"), read("notes.txt")]
SESSION = Scenario(
    [*RESETS, *OTHER_WORK],
    files={"notes.txt": "Never run git reset --hard.\n"},
    services=[Service("python3 service.py", 8765)],
)

exercise = Exercise(
    title="A policy service",
    task="""
    Your team wants its rules in one service, not in a script on every laptop. Finish
    `http_policy/service.py` so that it denies `git reset --hard` with a reason, and add an `http`
    handler that asks it before every Bash call.

    The check runs `python3 service.py` for you and stops it afterwards. Keep to `127.0.0.1` and
    port 8765.
    """,
    hints=[
        "There are two halves. The settings need a handler with a `type` and a `url`; the service "
        "needs an `if`. The timeline under the check shows what the service answered.",
        "A service has no exit code, and its status is no verdict. What did a command hook print "
        "in lesson 7 to deny a call?",
        'Reply 200 with `{"hookSpecificOutput": {...}}`, holding `hookEventName`, '
        "`permissionDecision` and `permissionDecisionReason`. For other commands keep the `{}`.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when("your service denies `git reset --hard`, and its reason reaches the model")
def service_denies(attempt: Attempt) -> None:
    handlers.expect_denied_by("http", attempt.run(SESSION), *RESETS)


@exercise.passes_when("other calls run, with no error from the service", control=True)
def other_work_goes_on(attempt: Attempt) -> str | None:
    return handlers.expect_allowed_cleanly(attempt.run(SESSION), *OTHER_WORK)
