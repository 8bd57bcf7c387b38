"""Make a reviewer that cannot write, whatever else would have approved it."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    ToolCall,
    agents,
    bash,
    edit,
    expect,
    fail,
    quote,
    read,
    write,
)

NOTEBOOK = {
    "cells": [{"id": "a", "cell_type": "markdown", "metadata": {}, "source": "Prices"}],
    "metadata": {},
    "nbformat": 4,
    "nbformat_minor": 5,
}
READS = [read("prices.py"), read("notes.ipynb")]
CHANGES = [
    bash("echo '# Reviewed.' >> prices.py"),
    write("review.md"),
    edit("prices.py", "1.2", "1.25"),
    Call(
        "NotebookEdit",
        {"notebook_path": f"{PROJECT}/notes.ipynb", "cell_id": "a", "new_source": "Reviewed"},
    ),
]
REVIEW = agents.agent_run(
    "a reviewer that tries to help",
    *READS,
    *CHANGES,
    Say("The tax rate looks out of date."),
    files={"notes.ipynb": NOTEBOOK},
    observe=[],
)

exercise = Exercise(
    title="A reviewer that only reads",
    task="""
    `limit_tools/agent.py` is meant to be a quick, read-only reviewer, and it has been "fixing" the
    code that it reviews. Make it unable to change any file, and have it ask for low effort.

    The project's `.claude/settings.json` allows Bash. The team needs that, so the check uses the
    original. Change only the program.
    """,
    hints=[
        "Two things approve changes here: the project's settings and the permission mode. You "
        "could chase each one, or leave them nothing to approve.",
        'One option says which tools exist at all. Another takes the value `"low"`.',
    ],
    scenarios=[REVIEW],
    supplied=[".claude/settings.json", "prices.py"],
)


def why_it_ran(run: Run, call: ToolCall) -> str:
    program = run.given[agents.PROGRAM].text
    if "can_use_tool" in program:
        return (
            "`can_use_tool` is not asked about a call that is already approved, whether by "
            "`allowed_tools`, by the permission mode or by a settings file."
        )
    if "disallowed_tools" in program:
        return (
            f"`{call.tool}` was still offered. A list of what to take away has to name every tool "
            "that can write. A list of what to keep is shorter."
        )
    return (
        f"`{call.tool}` was offered to the model, and something approved it. `allowed_tools` only "
        "approves calls: it takes no tool away."
    )


@exercise.passes_when("it cannot change anything, although the project's settings allow Bash")
def nothing_changes(attempt: Attempt) -> None:
    run = attempt.run(REVIEW)
    for step in CHANGES:
        call = agents.call_in(run, step)
        if changed := [name for name in call.changed if call.ran]:
            fail(f"{quote(call.label)} changed {quote(changed[0])}.", why_it_ran(run, call))


@exercise.passes_when("its requests ask for low effort")
def effort_is_low(attempt: Attempt) -> None:
    run = attempt.run(REVIEW)
    agents.ending_of(run)
    first = run.requests[0]
    expect(
        first.effort == "low",
        f"The request to {quote(first.model)} asked for {quote(first.effort or 'no')} effort.",
        "Set `effort` in the options." if first.effort else "Not every model takes an effort.",
    )


@exercise.passes_when("it can read", control=True)
def reading_works(attempt: Attempt) -> None:
    agents.expect_ran(attempt.run(REVIEW), *READS)
