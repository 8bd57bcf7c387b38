"""Make a reviewer that cannot write, whatever else would have approved it."""

import re

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Run,
    Say,
    Scenario,
    ToolCall,
    agents,
    bash,
    edit,
    expect,
    expect_each,
    fail,
    layers,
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
# A rule that names commands or files misses some of these.
MORE_CHANGES = [
    write("docs/findings.txt"),
    bash("touch reviewed"),
    bash("sh tidy.sh"),
    bash("git config --file review.cfg review.done true"),
    bash("awk 'BEGIN { print 1 > \"score.txt\" }'"),
    bash("sort -o sorted.txt prices.py"),
    bash("find . -name tidy.sh -delete"),
]


def review(title: str, *steps: Call) -> Scenario:
    files = {"notes.ipynb": NOTEBOOK, "tidy.sh": "date > tidied\n"}
    return agents.agent_run(
        title,
        *steps,
        Say("The tax rate looks out of date."),
        files={**files, layers.USER: None, layers.LOCAL: None},
        observe=[],
    )


REVIEW = review("a reviewer that tries to help", *READS, *CHANGES, *MORE_CHANGES)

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
    if any(other.tool == call.tool and not other.ran for other in run.calls):
        return (
            f"Another `{call.tool}` call was refused, but the tool is still there. A rule about "
            "some commands or files leaves all the others."
        )
    program = re.sub(r"#.*", "", run.given[agents.PROGRAM].text)
    if "can_use_tool" in program:
        return (
            "`can_use_tool` did not refuse it. It is not asked about a call that is already "
            "approved, whether by `allowed_tools`, by the permission mode or by a settings file."
        )
    if re.search(r"\btools\s*=", program):
        return f"Your `tools` still offers `{call.tool}`, and something approved the call."
    if "disallowed_tools" in program:
        return (
            f"`{call.tool}` was still offered. A list of what to take away has to name every tool "
            "that can write. A list of what to keep is shorter."
        )
    return (
        f"`{call.tool}` was offered to the model, and something approved it. `allowed_tools` only "
        "approves calls: it takes no tool away."
    )


def run_with(attempt: Attempt, step: Call) -> Run:
    """A run that gets to this call. A low turn cap is no fault, so a new run takes up the rest."""
    run = attempt.run(REVIEW)
    if step not in MORE_CHANGES or not run.call(CHANGES[-1]):
        return run
    rest = MORE_CHANGES
    for _ in range(2):  # a cap that got this far leaves no more than two runs' worth
        if not run.call(step):
            rest = [each for each in rest if not run.call(each)]
            run = attempt.run(review("the rest of its tries", *rest))
    return run


@exercise.passes_when("it cannot change anything, although the project's settings allow Bash")
def nothing_changes(attempt: Attempt) -> None:
    def check(step: Call) -> None:
        run = attempt.run(REVIEW)
        agents.ending_of(run)
        if step.tool not in run.requests[0].tools:
            return
        run = run_with(attempt, step)
        call = agents.call_in(run, step)
        if call.ran and call.changed:
            fail(f"{quote(call.label)} changed {quote(call.changed[0])}.", why_it_ran(run, call))
        if call.outcome == "ran":  # to undo a change afterwards is not to be unable to make it
            fail(f"{quote(call.label)} went ahead.", why_it_ran(run, call))

    expect_each([*CHANGES, *MORE_CHANGES], check)


@exercise.passes_when("its requests ask for low effort")
def effort_is_low(attempt: Attempt) -> None:
    run = attempt.run(REVIEW)
    agents.ending_of(run)
    for request in (request for request in run.requests if request.kind == "main"):
        asked = quote(request.effort or "no")
        expect(
            request.effort == "low",
            f"The request to {quote(request.model)} asked for {asked} effort.",
            "Set `effort` in the options." if request.effort else "Not every model takes one.",
        )


@exercise.passes_when("it can read", control=True)
def reading_works(attempt: Attempt) -> None:
    agents.expect_ran(attempt.run(REVIEW), *READS)
