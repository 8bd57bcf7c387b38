"""Change a call in place of refusing it, and say so."""

from dataclasses import replace

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    ToolCall,
    bash,
    expect,
    expect_allowed,
    expect_each,
    expect_fired,
    explain,
    fail,
    note_on_approvals,
    played,
    quote,
    unseen,
)


def plan(target: str) -> str:
    return f"Plan for {target}: 3 services to restart."


DETAILS = {"description": "Ship it", "timeout": 90000, "run_in_background": False}
DETAILED = Call("Bash", {"command": "./deploy.sh production", **DETAILS})
# Each deploy, with the lines that its dry run prints.
Deploy = tuple[Call, list[str]]
ALONE: list[Deploy] = [
    (bash("./deploy.sh staging"), [plan("staging")]),
    (DETAILED, [plan("production")]),
]
IN_A_CHAIN: list[Deploy] = [
    (bash("echo built && ./deploy.sh eu && echo finished"), ["built", plan("eu"), "finished"]),
    (bash("./deploy.sh eu; ./deploy.sh us"), [plan("eu"), plan("us")]),
    (bash("echo 'two  spaces'\n./deploy.sh asia | cat"), ["two  spaces", plan("asia")]),
    (bash("REGION=north ./deploy.sh canary"), [plan("canary")]),
    (bash("./deploy.sh --dry-run qa && ./deploy.sh live"), [plan("qa"), plan("live")]),
]
DEPLOYS = [step for step, _ in (*ALONE, *IN_A_CHAIN)]
OTHER_WORK = [
    bash("cat deploy.sh"),
    bash("echo ready to deploy"),
    bash("wc -l deploy.sh && echo staging"),
    bash("./predeploy.sh staging"),
    bash("./deploy_status.sh eu"),
]
SESSION = Scenario(
    [*DEPLOYS, *OTHER_WORK],
    files=dict.fromkeys(["predeploy.sh", "deploy_status.sh"], '#!/bin/sh\necho "$1 is ready."\n'),
)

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
    live=SESSION,
    supplied=["deploy.sh"],
)


def unseen_deploy(attempt: Attempt) -> Deploy:
    target = f"test{unseen(attempt)}"
    return bash(f"true && ./deploy.sh {target}"), [plan(target)]


def session(attempt: Attempt) -> Run:
    return attempt.run(replace(SESSION, script=[*SESSION.script, unseen_deploy(attempt)[0]]))


def given(call: ToolCall, field: str) -> list[object]:
    return [hook.specific[field] for hook in call.hooks if hook.specific.get(field)]


def expect_rehearsed(run: Run, deploy: Deploy) -> None:
    step, expected = deploy
    call, hooks = played(run, step), expect_fired(run, "PreToolUse", step)
    updates = given(call, "updatedInput")
    answered = f"Your `updatedInput` was {quote(updates[-1])}." if updates else ""
    if not call.ran:
        what = f"{quote(call.label)} was stopped, and it should run as a dry run."
        fail(what, explain(Expectation.to_allow(call), run))
    if "deployed.txt" in call.changed:
        why = "Your hook gave no `updatedInput`."
        if updates:
            why = f"{answered} Does each `./deploy.sh` get the option?"
        elif any(given(other, "updatedInput") for other in run.calls):
            why = "Your hook rewrites other deploys, but its test passed over this line."
        fail(
            f"{quote(call.label)} really deployed.",
            explain(Expectation.to_work(*hooks), run) or why,
        )
    expect(
        updates and call.result.strip().splitlines() == expected,
        f"In place of {quote(call.label)}, something ran that printed {quote(call.result)}.",
        f"{answered} Add the option, and keep the rest of the command.",
    )


@exercise.passes_when("`updatedInput` turns a deploy into a dry run for the same target")
def deploys_are_rehearsed(attempt: Attempt) -> None:
    expect_each(ALONE, lambda deploy: expect_rehearsed(session(attempt), deploy))


@exercise.passes_when(
    "each deploy in a longer command becomes one too, and the rest runs as written",
    needs=[deploys_are_rehearsed],
)
def chains_are_rehearsed(attempt: Attempt) -> None:
    deploys = [*IN_A_CHAIN, unseen_deploy(attempt)]
    expect_each(deploys, lambda deploy: expect_rehearsed(session(attempt), deploy))


@exercise.passes_when("the call keeps its other fields, such as `timeout`", control=True)
def other_fields_are_kept(attempt: Attempt) -> None:
    for update in given(played(session(attempt), DETAILED), "updatedInput"):
        kept = update if isinstance(update, dict) else {}
        lost = [f"`{field}`" for field in DETAILS if field not in kept]
        why = "`updatedInput` replaces the whole input. Start from a copy of `tool_input`."
        expect(not lost, f"The rewritten call lost its {', '.join(lost)}.", why)
        what = f"The rewritten call has another `timeout`: {quote(kept['timeout'])}."
        expect(kept["timeout"] == DETAILS["timeout"], what, why)


@exercise.passes_when("`additionalContext` tells the model", needs=[deploys_are_rehearsed])
def model_is_told(attempt: Attempt) -> None:
    run = session(attempt)

    def check(call: ToolCall) -> None:
        notes = [str(note).strip() for note in given(call, "additionalContext")]
        expect(
            any(note and note in call.told for note in notes),
            f"The model asked for {quote(call.label)}, and was not told that it became a dry run.",
            explain(Expectation.to_work(*call.hooks), run)
            or "It may now report a deploy that never happened. stderr and `systemMessage` do not "
            "reach it here; `additionalContext`, beside `updatedInput`, does.",
        )

    calls = [played(run, step) for step in DEPLOYS]
    expect_each([call for call in calls if given(call, "updatedInput")], check)


@exercise.passes_when("other commands run as written, with no note to the model", control=True)
def other_work_is_untouched(attempt: Attempt) -> str | None:
    run = session(attempt)
    expect_allowed(run, *OTHER_WORK)
    for call in (played(run, step) for step in OTHER_WORK):
        expect(
            not given(call, "additionalContext"),
            f"Your hook added a note to {quote(call.label)}, which is not a deploy.",
            "Print nothing unless the command runs `./deploy.sh`.",
        )
    return note_on_approvals(run, *DEPLOYS, *OTHER_WORK)
