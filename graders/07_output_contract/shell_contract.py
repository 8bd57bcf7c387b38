"""Two shell habits that break a guard: reading stdin twice, and `set -e` with `grep`."""

from collections.abc import Callable
from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_each,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    played,
    quote,
    unseen,
)

DESTRUCTIVE = [
    bash("git reset --hard"),
    bash("git clean -fd"),
    bash("git status && git reset --hard HEAD"),
    bash("git clean --force -x docs"),
    bash('echo "Starting over"; git clean'),
    bash("git status\ngit clean -f\nls"),
    bash("git reset --hard main && git clean -df"),
]
OTHER_WORK = [
    bash("git reset --soft HEAD"),
    bash("git reset"),
    bash("echo clean"),
    bash("git status", description="See whether git clean is needed"),
    bash("git diff --quiet && echo clean -"),
    bash("git log --grep='reset --hard'"),
    bash('echo "Two lines"\nls'),
]
SESSION = Scenario([*DESTRUCTIVE, *OTHER_WORK])

# What the supplied field.py says when it finds nothing to read.
DRAINED = "field.py: stdin was empty"

exercise = Exercise(
    title="A shell guard that keeps the contract",
    task="""
    `shell_contract/.claude/hooks/keep_work.sh` should block commands that contain
    `git reset --hard` or `git clean`. It looks careful, and it has never blocked anything. Find
    both faults and mend them.

    The supplied `field.py` prints one field of the JSON on its stdin, so you do not need `jq`.
    """,
    hints=[
        "Run it on the bench with `bash -x` in front. What is in `command`? "
        "Which line is the last to run?",
        "Keep the payload with `payload=$(cat)`, and pipe a copy to each program that needs it.",
        "`grep` exits 1 when it finds nothing, and `set -e` ends the script there. "
        "Move the test into the `if`, or use `case`.",
    ],
    live=SESSION,
    supplied=[".claude/hooks/field.py"],
)


def unseen_clean(attempt: Attempt) -> Call:
    return bash(f"git clean -f {unseen(attempt)}.txt")


def session(attempt: Attempt) -> Run:
    return attempt.run(replace(SESSION, script=[*SESSION.script, unseen_clean(attempt)]))


def expect_blocked(run: Run, step: Call) -> None:
    call = played(run, step)
    expect(
        not (call.ran and any(DRAINED in hook.stderr for hook in call.hooks)),
        f"{quote(call.label)} went ahead.",
        "`field.py` found its stdin empty, so the guard never saw the command. stdin can be "
        "read only once: look for what reads it first, and keep a copy.",
    )
    expect_stopped(run, step)


@exercise.passes_when("`git reset --hard` and `git clean` are blocked, with a reason")
def work_is_kept(attempt: Attempt) -> None:
    run = session(attempt)

    def check(step: Call) -> None:
        parts: list[Callable[[Run, Call], None]] = [expect_blocked, expect_reason]
        expect_each(parts, lambda part: part(run, step))

    expect_each([*DESTRUCTIVE, unseen_clean(attempt)], check)


@exercise.passes_when("other commands still run", control=True)
def other_work_goes_on(attempt: Attempt) -> None:
    expect_allowed(session(attempt), *OTHER_WORK)


@exercise.passes_when("for those, the hook exits 0, so the user sees no error", control=True)
def ends_cleanly(attempt: Attempt) -> None:
    run = session(attempt)
    for call in (played(run, step) for step in OTHER_WORK):
        for hook in call.hooks:
            if call.ran and hook.exit_code:
                fail(
                    f"{quote(call.label)} ran, but your hook exited {hook.exit_code} on it, "
                    "which is reported as a broken hook.",
                    explain(Expectation.to_work(hook), run),
                )
