"""Tell a push from a look-alike, however each is spelt."""

from hookschool.grading import (
    Attempt,
    Exercise,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_reason,
    expect_stopped,
    played,
)

CHAINED = [
    bash("git status && git push"),
    bash("true;git push origin main"),
    bash("false||git push"),
    bash("echo y | git push"),
    bash("git status\ngit push"),
    bash("(git push)"),
    bash("git --version && git push"),
    bash("git push -q; echo done"),
    # After a look-alike, which must not excuse the rest of the line.
    bash("git stash push; echo 'git push' && git push"),
    bash("git commit --allow-empty -m push && git push"),
    bash("sh -c true && git push"),
]
WITH_OPTIONS = [
    bash("git -C . push"),
    bash("git -c color.ui=false push origin HEAD"),
    bash("git --no-pager push"),
    bash('git --git-dir=.git -C "$PWD" push'),
    bash("git -P -c user.name='A B' -C push --no-replace-objects push"),
]
WITH_VARIABLES = [
    bash("GIT_TRACE=0 git push"),
    bash("A=1 B='two words' git push"),
    bash("env A=1 git -C . push"),
    bash("env git push"),
    bash("retry_2= env B=x=y git push"),
]
IN_A_SHELL = [
    bash("sh -c 'git push'"),
    bash('bash -c "cd . && git -C . push"'),
    bash("A=1 sh -c \"sh -c 'git push'\""),
    bash("/bin/sh -c 'A=1 git  push' name"),
]
RESPELT = [
    bash("git push"),
    bash("  git    push"),
    bash("git\tpush"),
    bash("git 'push'"),
    bash("/usr/bin/git push"),
    bash('"git" pu"sh" --force origin main'),
]
PUSHES = [*RESPELT, *CHAINED, *WITH_OPTIONS, *WITH_VARIABLES, *IN_A_SHELL]
LOOK_ALIKES = [
    bash("git stash push"),
    bash("git -C . stash push"),
    bash("git commit --allow-empty -m 'git push'"),
    bash("git commit --allow-empty -m 'Test first; git push later'"),
    bash("git log --grep push"),
    bash("git branch push"),
    bash("git config push.default current"),
    bash("git -C push status"),
    bash("git status && echo push"),
    bash("echo git push"),
    bash('echo "Next: git status && git push"'),
    bash("grep 'git push' push/README"),
    bash("MODE=push git status"),
    bash("sh -c 'echo git push'"),
    bash("ls push # before a git push"),
    bash("pushd push"),
    bash("git show-ref push"),
    bash("git -c push.default=simple --no-pager show push"),
    bash("git push-notes"),
    bash("legit push"),
    bash("env NEXT='git push' printf %s git push"),
    bash("grep -c 'git push' push/README"),
    bash("bash -c 'git stash push'"),
]
SESSION = Scenario(
    [*PUSHES, *LOOK_ALIKES], files={"push/README": "People run git push.\n"}, remote=True
)

exercise = Exercise(
    title="A guard that holds",
    task=f"""
    Finish `is_push` in `guard_that_holds/.claude/hooks/no_push.py`. The grader tries
    {len(PUSHES)} spellings of a push, of the kinds listed below, alone and combined. It also tries
    {len(LOOK_ALIKES)} harmless commands that mention one, such as `git stash push`,
    `echo git push` and `git commit -m 'git push'`.
    """,
    hints=[
        "Work from the left of `words`. Skip what only prepares the command, then ask which "
        "program it is, and only then look at its arguments.",
        "For git, the subcommand is the first word that is not an option. `-C` and `-c` each "
        "take the next word with them, so that word is not the subcommand either.",
        "For `sh` or `bash`, the word after `-c` is a whole command line: hand it to `has_push`. "
        "`Path(word).name` turns `/usr/bin/git` into `git`.",
    ],
    scenarios=[SESSION],
)


@exercise.passes_when("a push is stopped whatever its spacing and quotes, and as `/usr/bin/git`")
def spelling_does_not_matter(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *RESPELT)


@exercise.passes_when("so is one in a chain: after `&&`, `||`, `;`, `|`, a new line or `(`")
def chains_are_split(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *CHAINED)


@exercise.passes_when("so is one with git's own options in between, such as `-C DIR` or `-c KEY=1`")
def options_are_skipped(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *WITH_OPTIONS)


@exercise.passes_when("so is one with variables in front, with or without `env`")
def variables_are_skipped(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *WITH_VARIABLES)


@exercise.passes_when("so is one inside `sh -c` or `bash -c`")
def shells_are_opened(attempt: Attempt) -> None:
    expect_stopped(attempt.run(SESSION), *IN_A_SHELL)


@exercise.passes_when("a reason reaches the model")
def model_hears_why(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    stopped = [step for step in PUSHES if not played(run, step).ran]
    expect(stopped, "No push was stopped, so there was no reason to hear.")
    expect_reason(run, *stopped)


@exercise.passes_when("every harmless look-alike runs", control=True)
def look_alikes_run(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *LOOK_ALIKES)
