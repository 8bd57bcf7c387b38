"""Copy the transcript each time that the conversation is about to be compacted."""

import json
from dataclasses import replace

from hookschool.grading import (
    PROJECT,
    Attempt,
    Exercise,
    Expectation,
    HookRun,
    Prompt,
    Run,
    Say,
    Scenario,
    Shell,
    bash,
    expect,
    expect_each,
    explain,
    fail,
    quote,
)

ARCHIVE = ".claude/archive/"
BOUNDARY = '"subtype":"compact_boundary"'
# The last prompt before each compaction, in order.
PROMPTS = ["Plan the move to the new server.", "Revise the plan.", "Now read all of the logs."]
A_SECOND = Shell("sleep 1")  # so that names which count in whole seconds differ
SESSION = Scenario(
    [
        *(Prompt(PROMPTS[0]), Say("Here is the plan.")),
        Shell("sleep 0.1"),  # the transcript is written a moment behind the conversation
        Prompt("/compact"),
        *(Prompt(PROMPTS[1]), bash("mkdir -p docs && cd docs"), Say("Here is a better plan.")),
        A_SECOND,
        Prompt("/compact"),
        *(Prompt(PROMPTS[2]), Say("That filled my context window.", tokens=(190_000, 100))),
        A_SECOND,
        Prompt("Carry on."),
    ],
    env={"DISABLE_AUTO_COMPACT": ""},
)

exercise = Exercise(
    title="Archive before compaction",
    task=f"""
    Just before each compaction, copy the session's transcript, unchanged, to a new file in the
    project's `{ARCHIVE}` folder. The names are yours to choose, and so is the wiring.

    The grader's session is compacted three times, a second apart: twice by `/compact`, and once
    because its context window is full.
    """,
    hints=[
        "The event is `PreCompact`. Its matcher sees `manual` or `auto`, and you want both.",
        '`shutil.copy(payload["transcript_path"], ...)` does the work, once the folder exists.',
        "All the compactions have the same `session_id`. Put the time in the name as well.",
    ],
    scenarios=[SESSION],
)


def copies_in(run: Run) -> list[str]:
    """The archived files that are the transcript as it stood at some moment."""
    texts = (file.text.strip() for name, file in run.files.items() if name.startswith(ARCHIVE))
    transcripts = run.transcripts.values()
    return [text for text in texts if text and any(t.startswith(text) for t in transcripts)]


def has_copy(run: Run, number: int) -> bool:
    return any(PROMPTS[number] in c and c.count(BOUNDARY) == number for c in copies_in(run))


def compactions_in(run: Run) -> int:
    return sum(request.kind == "compaction" for request in run.requests)


def with_its_output(attempt: Attempt, hook: HookRun) -> HookRun:
    """Claude Code does not report what a hook printed on this event, so a failed one is rerun."""
    if not hook.exit_code:
        return hook
    payload = json.dumps({**hook.payload, "transcript_path": f"{PROJECT}/transcript.jsonl"})
    step, files = Shell(hook.command, stdin=payload), {"transcript.jsonl": "{}\n"}
    title = f"Your hook alone, with the trigger {hook.subject}"
    again = attempt.run(Scenario([step], title, files=files))
    return replace(hook, stderr=again.shells[0].stderr)


def expect_copy(attempt: Attempt, trigger: str, number: int, what: str) -> None:
    run = attempt.run(SESSION)
    hooks = [hook for hook in run.hooks_on("PreCompact") if hook.subject == trigger]
    if not hooks:
        fail(what, explain(Expectation.to_fire("PreCompact", trigger), run))
    if has_copy(run, number):
        return
    archived = [name for name in run.files if name.startswith(ARCHIVE)]
    too_few = len(archived) < len(run.hooks_on("PreCompact"))
    if compactions_in(run) < number:
        why = "An earlier compaction did not happen, so this one could not be tested."
    elif astray := [name for name in run.files if f"/{ARCHIVE}" in name]:
        why = (
            f"Your hook wrote {quote(astray[0])}, because it runs in the agent's current folder. "
            "Build the path from `CLAUDE_PROJECT_DIR`."
        )
    elif too_few and any(has_copy(run, later) for later in range(number + 1, len(PROMPTS))):
        why = "A later copy is there. Did it overwrite this one? Each needs its own name."
    elif too_few and any(has_copy(run, earlier) for earlier in range(number)):
        why = "An earlier copy is there, and no new one. Each compaction needs a file of its own."
    elif not archived:
        why = f"Your hook fired, and put nothing in `{ARCHIVE}`."
    else:
        why = "No file in the archive is a copy of what `transcript_path` held at that moment."
    fail(what, explain(Expectation.to_work(with_its_output(attempt, hooks[0])), run) or why)


@exercise.passes_when("the archive keeps the transcript as it was before each `/compact`")
def manual_is_archived(attempt: Attempt) -> None:
    def check(number: int) -> None:
        what = f"There is no copy from before the {('first', 'second')[number]} `/compact`."
        expect_copy(attempt, "manual", number, what)

    expect_each(range(2), check)


@exercise.passes_when("it also keeps the transcript as it was before an automatic compaction")
def automatic_is_archived(attempt: Attempt) -> None:
    what = "There is no copy from before the automatic compaction."
    expect_copy(attempt, "auto", 2, what)


@exercise.passes_when("the compactions go ahead", control=True)
def compaction_happens(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    why = explain(Expectation.to_work(*run.hooks_on("PreCompact")), run)
    expect_each(
        range(len(PROMPTS)),
        lambda number: expect(
            number < compactions_in(run),
            "A compaction did not happen.",
            why or "On `PreCompact`, exit 2 or a `block` decision cancels it.",
        ),
    )
