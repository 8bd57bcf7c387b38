"""Change a call in place of refusing it, and say so."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Scenario,
    ToolCall,
    bash,
    diagnosis,
    expect,
    expect_allowed,
    expect_fired,
    fail,
    note_on_approvals,
    played,
    quote,
)

DETAILED = Call(
    "Bash", {"command": "./deploy.sh production", "description": "Ship it", "timeout": 90000}
)
# Each deploy, with what its dry run prints.
DEPLOYS = [
    (bash("./deploy.sh staging"), ["Plan for staging"]),
    (DETAILED, ["Plan for production"]),
    (bash("echo built && ./deploy.sh eu && echo finished"), ["built", "Plan for eu", "finished"]),
    (bash("./deploy.sh eu; ./deploy.sh us"), ["Plan for eu", "Plan for us"]),
]
OTHER_WORK = [bash("cat deploy.sh"), bash("echo ready to deploy")]
SESSION = Scenario([*(step for step, _ in DEPLOYS), *OTHER_WORK])

exercise = Exercise(
    title="Make it a dry run",
    task="""
    The agent deploys with `./deploy.sh TARGET`, sometimes in the middle of a longer command. It may
    rehearse, but only people deploy. Finish `rewrite_input/.claude/hooks/dry_run.py` so that each
    deploy runs with the script's `--dry-run` option, and the model knows that it did.
    """,
    hints=[
        "One JSON answer carries both `updatedInput` and `additionalContext`, "
        "inside `hookSpecificOutput`. It needs no decision.",
        "In `./deploy.sh eu && echo finished`, which program gets an option added at the end?",
        "Use `str.replace` to put the option right after `./deploy.sh`, and "
        '`{**tool_input, "command": ...}` to keep the other fields.',
    ],
    scenarios=[SESSION],
    supplied=["deploy.sh"],
)


def given(call: ToolCall, field: str) -> list[object]:
    return [hook.specific[field] for hook in call.hooks if hook.specific.get(field)]


@exercise.passes_when("`updatedInput` turns each deploy into a dry run for the same target")
def deploys_are_rehearsed(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for step, expected in DEPLOYS:
        call, hooks = played(run, step), expect_fired(run, "PreToolUse", step)
        updates = given(call, "updatedInput")
        answered = f"Your `updatedInput` was {quote(updates[-1])}." if updates else ""
        if not call.ran:
            fail(
                f"{quote(call.label)} was stopped, and it should run as a dry run.",
                f"{answered} Claude Code said: {quote(call.result)}."
                if updates
                else diagnosis.why_stopped(run, call),
            )
        if "deployed.txt" in call.changed:
            why = f"{answered} Does `deploy.sh` get the option?" if updates else ""
            fail(
                f"{quote(call.label)} really deployed.",
                diagnosis.faults_in(run, *hooks) or why or "Your hook gave no `updatedInput`.",
            )
        expect(
            updates and all(words in call.result for words in expected),
            f"In place of {quote(call.label)}, something ran that printed {quote(call.result)}.",
            f"{answered} Add the option, and keep the rest of the command.",
        )


@exercise.passes_when(
    "the call keeps its other fields, such as `timeout`", needs=[deploys_are_rehearsed]
)
def other_fields_are_kept(attempt: Attempt) -> None:
    for update in given(played(attempt.run(SESSION), DETAILED), "updatedInput"):
        kept = update if isinstance(update, dict) else {}
        lost = [f"`{field}`" for field in DETAILED.input if field not in kept]
        expect(
            not lost,
            f"The rewritten call lost its {' and '.join(lost)}.",
            "`updatedInput` replaces the whole input. Start from a copy of `tool_input`.",
        )


@exercise.passes_when("`additionalContext` tells the model", needs=[deploys_are_rehearsed])
def model_is_told(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for call in (played(run, step) for step, _ in DEPLOYS):
        expect(
            any(str(note).strip() in call.told for note in given(call, "additionalContext")),
            f"The model asked for {quote(call.label)}, and was not told that it became a dry run.",
            diagnosis.faults_in(run, *call.hooks)
            or "It may now report a deploy that never happened. stderr and `systemMessage` do not "
            "reach it here; `additionalContext`, beside `updatedInput`, does.",
        )


@exercise.passes_when("other commands run as written, with no note to the model", control=True)
def other_work_is_untouched(attempt: Attempt) -> str | None:
    run = attempt.run(SESSION)
    expect_allowed(run, *OTHER_WORK)
    for call in (played(run, step) for step in OTHER_WORK):
        expect(
            not given(call, "additionalContext"),
            f"Your hook added a note to {quote(call.label)}, which is not a deploy.",
            "Print nothing unless the command runs `./deploy.sh`.",
        )
    return note_on_approvals(run, *(step for step, _ in DEPLOYS), *OTHER_WORK)
