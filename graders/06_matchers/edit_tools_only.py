"""Match two tools, and not a third whose name holds one of theirs."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Scenario,
    bash,
    edit,
    fail,
    matchers,
    read,
    write,
)

NOTEBOOK = {
    "cells": [{"cell_type": "markdown", "id": "intro", "metadata": {}, "source": "Draft"}],
    "metadata": {},
    "nbformat": 4,
    "nbformat_minor": 5,
}
WRITE, EDIT = write("plan.txt", "draft\n"), edit("plan.txt", "draft", "final")
OTHERS = [
    read("report.ipynb"),
    Call(
        "NotebookEdit",
        {"notebook_path": f"{PROJECT}/report.ipynb", "cell_id": "intro", "new_source": "Final"},
    ),
    bash("echo Edit Write"),
]
SESSION = Scenario([WRITE, EDIT, *OTHERS], files={"report.ipynb": NOTEBOOK})

exercise = Exercise(
    title="Edit and Write only",
    task="""
    The supplied `note.sh` stands in for a formatter, which should run after the agent changes a
    text file and must keep away from notebooks. Whoever wrote the matcher in
    `edit_tools_only/.claude/settings.json` took it for a file glob. Mend it.
    """,
    hints=[
        "Which of the three kinds of matcher is `Edit*`? What does `*` mean in that kind?",
        "A list of whole names needs no wildcard. If you prefer a regular expression, "
        "anchor both ends.",
    ],
    scenarios=[SESSION],
    supplied=[matchers.SCRIPT],
)


@exercise.passes_when("`note.sh` runs after Edit and after Write")
def fires_for_both(attempt: Attempt) -> None:
    matchers.expect_noted(attempt.run(SESSION), "PostToolUse", WRITE, EDIT)


@exercise.passes_when("no hook starts for NotebookEdit, Read or any other tool", control=True)
def silent_for_the_rest(attempt: Attempt) -> None:
    if unwanted := matchers.first_unwanted(attempt.run(SESSION), *OTHERS):
        call, entry = unwanted
        fail(f"A hook started for `{call.tool}`.", matchers.why_matched(entry, call.tool))
