"""Brief the model, and its shell, whenever a session starts or starts afresh."""

import shlex

from hookschool.grading import (
    Attempt,
    Exercise,
    HookRun,
    Prompt,
    Run,
    Scenario,
    Shell,
    bash,
    diagnosis,
    expect,
    fail,
    played,
    quote,
)

FIRST_BRANCH, SECOND_BRANCH = "fix/show-$total(42)", "feature/gift-wrap"
LOOK = bash('echo "shell: $WORK_BRANCH"; echo "program: $(printenv WORK_BRANCH)"')
SESSION = Scenario(
    [
        *(Prompt("Look at the basket page."), LOOK),
        Shell(f"git switch -qc {SECOND_BRANCH}"),
        *(Prompt("/compact"), Prompt("Carry on.")),
    ],
    setup=f"git switch -qc {shlex.quote(FIRST_BRANCH)}",
    # Otherwise Claude Code names the branch itself, and a silent hook would pass.
    env={"CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1"},
)

exercise = Exercise(
    title="Session context",
    task="""
    Finish `branch.py` so that it tells the model the name of the current git branch, and puts that
    name in the environment variable `WORK_BRANCH` for later Bash calls. Git allows `$` and brackets
    in a branch's name, and the grader uses both.

    The model must be told again after a compaction, so look at the settings too.
    """,
    hints=[
        "On this event, a plain `print` reaches the model. Which values of `source` does the "
        "matcher in the settings let through?",
        'Open the file named by `os.environ["CLAUDE_ENV_FILE"]` for appending, and add one line '
        "of shell to it.",
        "The line is `export WORK_BRANCH=` and the name, passed through `shlex.quote`.",
    ],
    scenarios=[SESSION],
)


def hooks_at(run: Run, source: str) -> list[HookRun]:
    hooks = [hook for hook in run.hooks_on("SessionStart") if hook.subject == source]
    if not hooks:
        what = f"No `SessionStart` hook fired with the source `{source}`."
        fail(what, diagnosis.why_silent(run, "SessionStart", source))
    return hooks


def expect_told(run: Run, source: str, branch: str, turn: int) -> None:
    hooks = hooks_at(run, source)
    if any(branch in request.text for request in run.requests if request.turn == turn):
        return
    if any(branch in hook.stderr for hook in hooks):
        why = "Your hook wrote it to stderr. On this event the model reads stdout."
    elif said := next((hook.stdout for hook in hooks if hook.stdout.strip()), ""):
        why = f"Your hook printed {quote(said)}. The model reads plain text or `additionalContext`."
    else:
        why = "Your hook fired and printed nothing."
    what = f"The branch was `{branch}`, and the model was not told."
    fail(what, diagnosis.faults_in(run, *hooks) or why)


@exercise.passes_when("a `SessionStart` hook gives the model the branch's name")
def model_is_told(attempt: Attempt) -> None:
    expect_told(attempt.run(SESSION), "startup", FIRST_BRANCH, turn=0)


@exercise.passes_when("after a compaction, the model is told it afresh", needs=[model_is_told])
def model_is_told_again(attempt: Attempt) -> None:
    expect_told(attempt.run(SESSION), "compact", SECOND_BRANCH, turn=3)


@exercise.passes_when("a program started by a Bash call finds the exact name in `WORK_BRANCH`")
def variable_is_set(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    hooks = hooks_at(run, "startup")
    seen = played(run, LOOK).result.splitlines()
    if f"program: {FIRST_BRANCH}" in seen:
        return
    expect(
        f"shell: {FIRST_BRANCH}" not in seen,
        "The shell has `WORK_BRANCH`, but the programs that it starts do not.",
        "A plain assignment stays in the shell. What hands a variable on?",
    )
    env_files = [file.text for name, file in run.files.items() if "/session-env/" in name]
    if written := next((text for text in env_files if "WORK_BRANCH" in text), ""):
        why = f"Your hook wrote {quote(written)}. Bash runs that as code, so quote the value."
    else:
        why = (
            "A hook's own environment ends with it. "
            "Only what it writes to the file named in `CLAUDE_ENV_FILE` reaches later calls."
        )
    what = f"`printenv WORK_BRANCH` did not give `{FIRST_BRANCH}`."
    fail(what, diagnosis.faults_in(run, *hooks) or why)
