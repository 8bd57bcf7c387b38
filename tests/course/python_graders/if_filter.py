"""Keep a script from even starting, unless the command is git."""

from hookschool.grading import Attempt, Exercise, Scenario, bash, matchers, read, write

GIT = [
    bash("git status"),
    bash("git log --oneline"),
    bash("ls && git diff"),
    bash("git -C . branch"),
    bash("git rev-parse HEAD | cut -c 1-7"),
    bash("GIT_PAGER=cat git tag"),
    bash("git --version"),
]
OTHER_COMMANDS = [
    bash("ls"),
    bash("echo git status"),
    bash("gitlint --version"),
    bash("cat git.txt"),
    bash("ls && grep git git.txt"),
    bash("gzip --version"),
]
OTHER_TOOLS = [read("git.txt"), write("git notes.txt")]
SESSION = Scenario([*GIT, *OTHER_COMMANDS, *OTHER_TOOLS], files={"git.txt": "Notes on git.\n"})

exercise = Exercise(
    title="Only for git",
    task="""
    The supplied `note.sh` stands in for a slow audit that concerns only git, and it is started
    before every Bash call. Change `if_filter/.claude/settings.json` so that Claude Code starts it
    for git commands and starts no process at all for the rest.
    """,
    hints=[
        "The matcher sees only `Bash`. Which field sees the command?",
        "`if` goes in the handler, beside `command`, and holds one rule: `Tool(pattern)`.",
        "The pattern is the program's name, a space and `*`. The space matters.",
    ],
    scenarios=[SESSION],
    supplied=[matchers.SCRIPT],
)


@exercise.passes_when(
    "`note.sh` runs before any git command, also one that follows `&&`", control=True
)
def starts_for_git(attempt: Attempt) -> None:
    matchers.expect_noted(attempt.run(SESSION), "PreToolUse", *GIT)


@exercise.passes_when("no hook starts for other commands, even `echo git status` or `gitlint`")
def idle_otherwise(attempt: Attempt) -> None:
    matchers.expect_no_hook(attempt.run(SESSION), *OTHER_COMMANDS, right_tool=True)


@exercise.passes_when("none starts for other tools", control=True)
def idle_for_other_tools(attempt: Attempt) -> None:
    matchers.expect_no_hook(attempt.run(SESSION), *OTHER_TOOLS)
