"""Brief the model, and its shell, whenever a session starts or starts afresh."""

import shlex

from hookschool.grading import (
    Attempt,
    Exercise,
    Expectation,
    HookRun,
    Prompt,
    Run,
    Scenario,
    Shell,
    bash,
    expect,
    explain,
    fail,
    played,
    quote,
)

FIRST_BRANCH, SECOND_BRANCH = "fix/show-$total(42)-", "feature/gift-wrap-"
LOOK = bash('echo "shell: $WORK_BRANCH"; echo "program: $(printenv WORK_BRANCH)"')


def switch_to(branch: str) -> Shell:
    """The name ends in a hash of the learner's files, so they cannot hold it."""
    name = f'{shlex.quote(branch)}"$(git rev-parse HEAD: | cut -c 1-4)"'
    return Shell(f"git switch -qc {name} && git branch --show-current")


SESSION = Scenario(
    [
        switch_to(FIRST_BRANCH),
        *(Prompt("Look at the basket page."), LOOK),
        switch_to(SECOND_BRANCH),
        *(Prompt("/compact"), Prompt("Carry on.")),
    ],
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
    live=Scenario([], setup=switch_to(FIRST_BRANCH).line, env=SESSION.env),
)


def hooks_at(run: Run, source: str) -> list[HookRun]:
    hooks = [hook for hook in run.hooks_on("SessionStart") if hook.subject == source]
    if not hooks:
        what = f"No `SessionStart` hook fired with the source `{source}`."
        fail(what, explain(Expectation.to_fire("SessionStart", source), run))
    return hooks


def branches_of(run: Run) -> list[str]:
    return [shell.stdout.strip() for shell in run.shells]


def expect_told(run: Run, source: str, branch: str, turn: int) -> None:
    hooks = hooks_at(run, source)
    # A later request of the turn would also hold the name from a command's output.
    requests = [each for each in run.requests if (each.kind, each.turn) == ("main", turn)]
    if requests and branch in requests[0].text:
        return
    if any(branch in hook.stderr for hook in hooks):
        why = "Your hook wrote it to stderr. On this event the model reads stdout."
    elif said := next((hook.stdout for hook in hooks if hook.stdout.strip()), ""):
        why = f"Your hook printed {quote(said)}, which does not hold that name."
        if branch in said:
            why = f"Your hook printed {quote(said)}. In JSON, the model reads `additionalContext`."
    else:
        why = "Your hook fired and printed nothing."
    what = f"The branch was `{branch}`, and the model was not told."
    fail(what, explain(Expectation.to_work(*hooks), run) or why)


@exercise.passes_when("a `SessionStart` hook gives the model the branch's name")
def model_is_told(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_told(run, "startup", branches_of(run)[0], turn=1)


@exercise.passes_when("after a compaction, the model is told it afresh")
def model_is_told_again(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_told(run, "compact", branches_of(run)[1], turn=4)


def why_not_set(run: Run, branch: str) -> str:
    env_files = [file.text for name, file in run.files.items() if "/session-env/" in name]
    written = next((text for text in env_files if "WORK_BRANCH" in text), "")
    if not written:
        return (
            "Nothing in the file named by `CLAUDE_ENV_FILE` sets `WORK_BRANCH`. A hook's own "
            "environment ends with it, and only that file reaches later calls."
        )
    advice = "Bash runs that as code, and it has to export the whole name."
    if branch in written and shlex.quote(branch) not in written:
        advice = "Bash runs that as code, so quote the value."
        if f'"{branch}"' in written:
            advice += " Inside double quotes, it still expands a `$`."
    return f"Your hook wrote {quote(written)}. {advice}"


@exercise.passes_when("a program started by a Bash call finds the exact name in `WORK_BRANCH`")
def variable_is_set(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    hooks, branch = hooks_at(run, "startup"), branches_of(run)[0]
    seen = played(run, LOOK).result.splitlines()
    if f"program: {branch}" in seen:
        return
    expect(
        f"shell: {branch}" not in seen,
        "The shell has `WORK_BRANCH`, but the programs that it starts do not.",
        "A plain assignment stays in the shell. What hands a variable on?",
    )
    what = f"`printenv WORK_BRANCH` did not give `{branch}`."
    fail(what, explain(Expectation.to_work(*hooks), run) or why_not_set(run, branch))
