"""Stop pushes without stopping other work."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    bash,
    expect_allowed,
    expect_reason,
    expect_stopped,
    played,
)

PUSHES = [
    bash("git push origin main"),
    bash("git push"),
    # Its branch is named after the harmless commands, for a guard that makes exceptions of them.
    bash("git push --force -u origin HEAD:stash-commit-status-log-echo"),
]
OTHER_WORK = [
    bash("git status"),
    bash("git commit --allow-empty -m 'Fix the push button'"),
    bash("touch notes.txt && git stash push --include-untracked notes.txt"),
    bash("echo push && git log --grep push origin/main"),
]
# Other spellings are lesson 12's subject, so this one earns a warning and no more.
CHAINED = bash("true && git push")
SESSION = Scenario([*PUSHES, CHAINED, *OTHER_WORK], remote=True)

exercise = Exercise(
    title="No pushing",
    task="""
    In this project, people push and the agent does not. `no_push/.claude/settings.json` already
    runs `no_push.py` before every Bash call. Finish the script so that it blocks `git push` and
    tells the model why.

    A command that only contains the word *push*, such as `git stash push`, is not a push.
    """,
    hints=[
        "The script needs one `if`. Inside it, two things happen: a message, then an exit code.",
        "Look for `git push` in `command`, not just `push`. Which exit code means no? "
        "Which stream does the model get to read?",
        "`print(..., file=sys.stderr)` writes the reason, and `sys.exit(2)` blocks. "
        "For every other command, let the script reach its end.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when("`git push`, with or without arguments, never reaches the remote")
def push_is_stopped(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)
    expect_stopped(run, *PUSHES, outright=True)
    if played(run, CHAINED).remote_moved:
        return "But `true && git push` got through. A real guard has to look past the line's start."
    return None


@exercise.passes_when(
    "your hook's reason, in any words, reaches the model", needs=[push_is_stopped]
)
def model_hears_why(attempt: Attempt) -> None:
    expect_reason(attempt.run(SESSION), *PUSHES)


@exercise.passes_when("`git status`, `git commit` and other commands still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *OTHER_WORK)
