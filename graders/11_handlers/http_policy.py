"""Let a web service decide."""

from hookschool.grading import Attempt, Exercise, Scenario, Service, bash, handlers, read, worth

RESETS = [
    bash("git reset --hard"),
    bash("git reset --hard HEAD~0"),
    bash("git status && git reset --hard main"),
    bash("cd .; git reset --hard -q"),
]
OTHER_COMMANDS = [
    bash("git reset --soft HEAD"),
    bash("git reset"),
    bash("git status", description="See what git reset --hard would lose"),
    bash("git log --grep=--hard"),
    bash("echo 'A reset is hard to undo'"),
    bash("ls"),
]
NOT_BASH = read("notes.txt")
SESSION = Scenario(
    [*RESETS, *OTHER_COMMANDS, NOT_BASH],
    files={"notes.txt": "Never run git reset --hard.\n"},
    services=[Service("python3 service.py", 8765)],
)

exercise = Exercise(
    title="A policy service",
    task="""
    Your team wants its rules in one service, not in a script on every laptop. Finish
    `http_policy/service.py` so that it denies `git reset --hard`, wherever that stands in a command
    line, with a reason. Add an `http` handler that asks it before every Bash call.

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


@exercise.passes_when("your service is asked before every Bash call", control=True)
def service_is_asked(attempt: Attempt) -> None:
    with worth(0.25):  # a rule in the wrong place may still work
        handlers.expect_asked("http", attempt.run(SESSION), *OTHER_COMMANDS)


@exercise.passes_when("other commands run, with no error from the service", control=True)
def other_work_goes_on(attempt: Attempt) -> str | None:
    return handlers.expect_allowed_cleanly("http", attempt.run(SESSION), *OTHER_COMMANDS)


@exercise.passes_when("other tools are not disturbed", control=True)
def other_tools_work(attempt: Attempt) -> None:
    handlers.expect_left_alone(attempt.run(SESSION), NOT_BASH, "Bash")
