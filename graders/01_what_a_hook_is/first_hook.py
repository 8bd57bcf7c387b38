"""Register a supplied script for one tool."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    bash,
    edit,
    expect_each,
    expect_fired,
    explain,
    fail,
    fail_halfway,
    played,
    quote,
    read,
    write,
)

SCRIPT, NOTES = ".claude/hooks/note_call.py", "calls.txt"
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 5,
    "metadata": {},
    "cells": [{"id": "title", "cell_type": "markdown", "metadata": {}, "source": "Costs"}],
}

EDITS = [edit("menu.txt", "soup", "stew"), edit("kitchen/Makefile", "bake", "boil")]
EDIT_AFTER_CD = edit("menu.txt", "pie", "tart")
SESSION = Scenario(
    [
        *(read("menu.txt"), read("kitchen/Makefile"), *EDITS),
        write("drinks/tea.txt"),
        read("costs.ipynb"),
        Call(
            "NotebookEdit",
            {"notebook_path": f"{PROJECT}/costs.ipynb", "cell_id": "title", "new_source": "Prices"},
        ),
        Call("TaskList", {}),
        bash("false"),
        bash("cd drinks"),
        EDIT_AFTER_CD,
    ],
    files={
        "menu.txt": "soup\npie\n",
        "kitchen/Makefile": "bake:\n",
        "costs.ipynb": NOTEBOOK,
        NOTES: None,
    },
    project_name="my project",
)

exercise = Exercise(
    title="Your first hook",
    task=f"""
    The supplied script `first_hook/{SCRIPT}` adds a line to `{NOTES}` whenever it is run. Nothing
    runs it yet. Write the settings that run it after every call of the `Edit` tool, and for no
    other tool.

    The check puts the project in a folder called `my project`, space included.
    """,
    hints=[
        "Copy the shape of the demo's settings. Three things can differ: the event, the matcher "
        "and the command.",
        "The matcher is the tool's name, with its capital. The command is the script's path.",
        f'Inside the JSON string, the command is `\\"$CLAUDE_PROJECT_DIR\\"/{SCRIPT}`.',
    ],
    scenarios=[SESSION],
    supplied=[SCRIPT],
)


def expect_noted_once(run: Run, step: Call) -> None:
    hooks = expect_fired(run, "PostToolUse", step)
    times = sum(played(run, step).id in line for line in notes(run, "PostToolUse Edit "))
    if not times:
        fail(
            f"A hook fired after {quote(played(run, step).label)}, but the script noted nothing.",
            explain(Expectation.to_work(*hooks), run)
            or f"The handler's `command` has to start `{SCRIPT}`.",
        )
    if times > 1:
        fail_halfway(f"The script ran {times} times for one call.", "Once is enough.")


def notes(run: Run, start: str = "") -> list[str]:
    return [line for line in run.text(NOTES).splitlines() if line.startswith(start)]


@exercise.passes_when("the script runs once after each `Edit` call")
def runs_after_edit(attempt: Attempt) -> None:
    expect_each(EDITS, lambda step: expect_noted_once(attempt.run(SESSION), step))


@exercise.passes_when("it still does after the agent has changed folder", needs=[runs_after_edit])
def survives_cd(attempt: Attempt) -> None:
    expect_noted_once(attempt.run(SESSION), EDIT_AFTER_CD)


@exercise.passes_when("it runs for no other tool, and on no other event", control=True)
def runs_for_nothing_else(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for line in notes(run):
        event, _, rest = line.partition(" ")
        tool = rest.partition(" ")[0]
        if event != "PostToolUse":
            fail(f"The script ran on {quote(event)}.", "Use only the event that follows a call.")
        if tool != "Edit":
            fail(f"The script also ran for {quote(tool)}.", why_it_fired(run, tool))


def why_it_fired(run: Run, tool: str) -> str:
    fired = {hook.command for hook in run.hooks_on("PostToolUse") if hook.subject == tool}
    loaded = [hook for hook in run.loaded or () if hook.event == "PostToolUse"]
    matchers = {hook.matcher for hook in loaded if hook.label in fired or len(loaded) == 1}
    matchers.discard("Edit")
    advice = "A plain name fires for that tool alone."
    if matchers & {"", "*"}:
        return f"With no matcher, or `*`, a group fires for every tool. {advice}"
    return (
        f"The matcher {quote(min(matchers))} fits that name too. {advice}" if matchers else advice
    )
