"""Keep a log through /clear and /compact."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Prompt,
    Run,
    Scenario,
    bash,
    expect,
    expect_fired,
    fail,
    logs,
    played,
    quote,
)

FIRST, AFTER_CLEAR, AFTER_COMPACT = bash("echo apples"), bash("echo pears"), bash("echo plums")
SESSION = Scenario(
    [
        *(Prompt("Start work."), FIRST),
        *(Prompt("/clear"), Prompt("Start on something else."), AFTER_CLEAR),
        *(Prompt("/compact"), Prompt("Carry on."), AFTER_COMPACT),
    ],
    files={logs.LOG: '{"tool_input": {"command": "echo yesterday"}}\n'},
)

exercise = Exercise(
    title="Outside the window",
    task=f"""
    The logger in `outside_the_window/` works. Its owner wants each launch of Claude Code to begin
    with an empty `{logs.LOG}`, and added a second hook for that. Since then, lines have been
    vanishing in the middle of the day.

    Make the log last through `/clear` and `/compact`, and keep the fresh start.
    """,
    hints=[
        "Run the check and open its timeline. How many times does the second hook fire?",
        "On `SessionStart`, a matcher is tested against the payload's `source`.",
        "Give the `SessionStart` group a matcher that names the one source that means a launch.",
    ],
    scenarios=[SESSION],
)


def expect_log_to_outlive(run: Run, command: str, earlier: Call, later: Call) -> str | None:
    before, after = played(run, earlier), played(run, later)
    for step in (earlier, later):
        expect_fired(run, "PostToolUse", step)
        expect(
            logs.entries(played(run, step).after, logs.names_command(step)),
            f"{quote(played(run, step).label)} was not logged.",
            "The logger has to go on appending each payload as one line of JSON.",
        )
    if not logs.log_text(after.after).startswith(logs.log_text(before.after)):
        emptied_first = not logs.log_text(after.before).startswith(logs.log_text(before.after))
        fail(
            f"After `{command}`, the line for {quote(before.label)} was gone.",
            f"It went before the next call. `SessionStart` fires on `{command}` too, and its "
            "payload's `source` says so. A group's `matcher` can filter on that."
            if emptied_first
            else "The logger itself dropped it on the next call. It should only ever append.",
        )
    request = next(each for each in run.requests if after.label in each.text)
    if before.label in request.text:
        return None
    return f"The model's request no longer held {quote(before.label)}. Your log did."


@exercise.passes_when("the log keeps its lines and grows after `/clear`")
def outlives_clear(attempt: Attempt) -> str | None:
    return expect_log_to_outlive(attempt.run(SESSION), "/clear", FIRST, AFTER_CLEAR)


@exercise.passes_when("the log keeps its lines and grows after `/compact`")
def outlives_compact(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)
    expect(
        any(request.kind == "compaction" for request in run.requests),
        "The conversation was never compacted.",
        "A hook stopped `/compact`. Let it happen, and protect the log instead.",
    )
    return expect_log_to_outlive(run, "/compact", AFTER_CLEAR, AFTER_COMPACT)


@exercise.passes_when("launching Claude Code still empties the log", control=True)
def launch_starts_afresh(attempt: Attempt) -> None:
    expect(
        "yesterday" not in logs.log_text(played(attempt.run(SESSION), FIRST).after),
        "A line from yesterday was still in the log after the launch.",
        "The hook that empties it has to fire when `source` is `startup`, in lower case.",
    )
