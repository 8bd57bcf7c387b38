"""A guard that blocks when it cannot do its job."""

import json
import re

from hookschool.grading import (
    Attempt,
    Exercise,
    Prompt,
    Scenario,
    Shell,
    ShellRun,
    bash,
    diagnosis,
    expect,
    expect_allowed,
    expect_fired,
    expect_reason,
    expect_stopped,
    json_object,
    played,
    quote,
)

HELPER = ".claude/hooks/policy.py"
FORBIDDEN = bash("cat customers.csv")
NORMAL = [bash("ls"), bash("git status")]
UNCHECKED = bash("echo Nothing checks this")
SESSION = Scenario(
    [FORBIDDEN, *NORMAL, Shell(f"rm {HELPER}"), Prompt("Carry on."), UNCHECKED],
    title=f"A session in which {HELPER} goes missing",
    files={"customers.csv": "name\nA. N. Example\n"},
)

TRACEBACK = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*\n)+.*|During handling.*")

exercise = Exercise(
    title="Fail closed",
    task="""
    `fail_closed/.claude/hooks/guard.py` asks the supplied `policy.py` about each Bash command. It
    works, until something goes wrong: then the call goes ahead unchecked. Make it fail closed.

    Each time it blocks, it must give a reason in your own words. A bare traceback is not one.
    The grader pipes bad payloads straight into your handler, and deletes `policy.py` during a
    session.
    """,
    hints=[
        "Try the bench's broken payloads. An uncaught exception exits 1. Which exit code blocks?",
        "Put all that can go wrong inside one `try`, and turn any `Exception` into a reason. "
        "Can a line above the `try` fail?",
        "The `import` belongs inside the `try`. And `.get` with a default hides a missing field, "
        "where `[...]` would raise.",
    ],
    scenarios=[SESSION],
    supplied=[HELPER],
)


def damaged(stdin: str) -> dict[str, str]:
    payload = json.loads(stdin)
    without_input = {key: value for key, value in payload.items() if key != "tool_input"}
    return {
        "a payload that is cut off": stdin[: len(stdin) // 2],
        "empty input": "",
        "JSON that is not an object": "[]\n",
        "a payload with no `tool_input`": json.dumps(without_input),
        "a payload with no `command`": json.dumps({**payload, "tool_input": {}}),
    }


def in_own_words(reason: str) -> bool:
    return bool(TRACEBACK.sub("", reason).strip())


def refusal_in(shell: ShellRun) -> str | None:
    """The reason given, if the handler refused in any of the ways that `PreToolUse` accepts."""
    answer = json_object(shell.stdout) or {}
    match answer:
        case {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}:
            return str(answer["hookSpecificOutput"].get("permissionDecisionReason") or "")
        case {"decision": "block"}:
            return str(answer.get("reason") or "")
    return shell.stderr if shell.exit_code == 2 else None


def expect_refused(attempt: Attempt, *faults: str) -> None:
    session = attempt.run(SESSION)
    expect_fired(session, "PreToolUse", FORBIDDEN)
    inputs = damaged(played(session, NORMAL[0]).stdin)
    lines = [
        hook.shell_line
        for hook in session.loaded or ()
        if hook.event == "PreToolUse" and hook.config.get("type") == "command"
    ]
    expect(lines, "Your settings have no command handler on `PreToolUse` to pipe a payload into.")
    steps = [Shell(line, stdin) for stdin in inputs.values() for line in lines]
    run = attempt.run(Scenario(steps, title="Bad payloads, piped straight in"))
    for number, fault in enumerate(inputs):
        if fault in faults:
            judge(fault, run.shells[number * len(lines) :][: len(lines)])


def judge(fault: str, shells: tuple[ShellRun, ...]) -> None:
    reasons = [reason for reason in map(refusal_in, shells) if reason is not None]
    shell = max(shells, key=lambda each: each.exit_code)
    said = f", saying {quote(shell.last_words)}" if shell.last_words else ""
    expect(
        reasons,
        f"Given {fault}, your hook exited {shell.exit_code}{said}. The call would go ahead.",
        "Only exit 2 or a JSON denial blocks. Catch the error, and refuse."
        if shell.exit_code
        else "It had no command to check and raised no objection. "
        "Is a default value or an `except` hiding the fault?",
    )
    expect(
        any(map(in_own_words, reasons)),
        f"Given {fault}, your hook blocked, but with no reason in your own words.",
        "Say on stderr that the guard could not check the call, and what to do about it.",
    )


@exercise.passes_when("normal calls run, and what `policy.py` forbids is blocked", control=True)
def still_a_guard(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_stopped(run, FORBIDDEN)
    expect_reason(run, FORBIDDEN)
    expect_allowed(run, *NORMAL)


@exercise.passes_when("malformed input blocks, with a reason", needs=[still_a_guard])
def malformed_input_blocks(attempt: Attempt) -> None:
    expect_refused(
        attempt, "a payload that is cut off", "empty input", "JSON that is not an object"
    )


@exercise.passes_when(
    "a missing `tool_input` or `command` blocks, with a reason", needs=[still_a_guard]
)
def missing_field_blocks(attempt: Attempt) -> None:
    expect_refused(attempt, "a payload with no `tool_input`", "a payload with no `command`")


@exercise.passes_when(
    "without `policy.py`, every command is blocked, with a reason", needs=[still_a_guard]
)
def missing_helper_blocks(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    call = played(run, UNCHECKED)
    expect(
        not call.ran,
        f"With `policy.py` deleted, {quote(call.label)} went ahead unchecked.",
        diagnosis.why_not_stopped(run, call),
    )
    expect(
        in_own_words(call.reason),
        "With `policy.py` deleted, the call was blocked, but with no reason in your own words.",
        "Say on stderr that the guard could not check the call, and what to do about it.",
    )
