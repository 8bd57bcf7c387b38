"""Keep a log through /clear and /compact."""

from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Finding,
    HookRun,
    Prompt,
    Restart,
    Run,
    Scenario,
    ToolCall,
    bash,
    expect,
    expect_each,
    expect_fired,
    explain,
    fail,
    logs,
    played,
    quote,
)

FIRST, AFTER_CLEAR, AFTER_COMPACT = bash("echo apples"), bash("echo pears"), bash("echo plums")
NEXT_DAY = bash("echo quinces")
SESSION = Scenario(
    [
        *(Prompt("Start work."), FIRST),
        *(Prompt("/clear"), Prompt("Start on something else."), AFTER_CLEAR),
        *(Prompt("/compact"), Prompt("Carry on."), AFTER_COMPACT),
        *(Restart(), Prompt("Good morning."), NEXT_DAY),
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


def why_emptied(run: Run, command: str, before: ToolCall, after: ToolCall) -> str:
    between = run.timeline[run.timeline.index(before) : run.timeline.index(after)]
    hooks = [moment for moment in between if isinstance(moment, HookRun)]
    suspects = [hook for hook in hooks if "hook-log" in hook.command] or hooks
    events = sorted({hook.event for hook in suspects})
    if events == ["SessionStart"]:
        return (
            f"It went before the next call. `SessionStart` fires on `{command}` too, and its "
            "payload's `source` says so. A group's `matcher` can filter on that."
        )
    if events:
        return (
            f"It went before the next call. In between, your settings ran a hook on "
            f"{' and '.join(map(quote, events))}. Empty the log only at a launch."
        )
    return "It went before the next call. Look in the timeline for what ran in between."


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
            why_emptied(run, command, before, after)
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


def why_not_emptied(run: Run) -> str | list[Finding]:
    hooks = [hook for hook in run.hooks_on("SessionStart") if hook.subject == "startup"]
    if hooks:
        return explain(Expectation.to_work(*hooks), run) or (
            f"{quote(hooks[0].command)} ran at the launch, and did not empty `{logs.LOG}`."
        )
    # The usual advice includes leaving the matcher out, which is the starter's fault.
    return [
        replace(each, fix="Name that value, letter for letter.")
        if each.kind == "matcher never fired"
        else each
        for each in explain(Expectation.to_fire("SessionStart", "startup"), run)
        if each.place.line
    ] or (
        "Nothing ran at the launch. That takes a `SessionStart` hook that fires when `source` "
        "is `startup`."
    )


@exercise.passes_when("each launch of Claude Code still empties the log", control=True)
def launch_starts_afresh(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(launch: tuple[Call, str]) -> None:
        first_call, old_word = launch
        if old_word in logs.log_text(played(run, first_call).before):
            what = f"After a launch, the log still held the last session's `echo {old_word}`."
            fail(what, why_not_emptied(run))

    expect_each([(FIRST, "yesterday"), (NEXT_DAY, "plums")], check)
