"""Keep a script from even starting, unless the command is git."""

from hookschool.grading import Attempt, Exercise, Scenario, bash, fail, matchers, quote, read

GIT = [bash("git status"), bash("git log --oneline"), bash("ls && git diff")]
OTHERS = [bash("ls"), bash("echo git status"), bash("gitlint --version"), read("git.txt")]
SESSION = Scenario([*GIT, *OTHERS], files={"git.txt": "Notes on git.\n"})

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


@exercise.passes_when(
    "no hook starts for other calls, even `echo git status` or `gitlint`", needs=[starts_for_git]
)
def idle_otherwise(attempt: Attempt) -> None:
    if unwanted := matchers.first_unwanted(attempt.run(SESSION), *OTHERS):
        call, entry = unwanted
        rule = entry.config.get("if")
        fail(
            f"A hook started for {quote(call.label)}.",
            f"The rule {quote(rule)} fits it. `*` stands for any text, even the rest of a word."
            if rule
            else "That handler has no `if` of its own, beside `command`, so it starts for every "
            "call that its matcher lets through. A test inside the command comes too late.",
        )
