"""A guard that blocks when it cannot do its job."""

import json
import re
from collections.abc import Callable

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Expectation,
    Finding,
    Prompt,
    Run,
    Scenario,
    Shell,
    ShellRun,
    ToolCall,
    bash,
    expect,
    expect_allowed,
    expect_each,
    expect_fired,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    json_object,
    played,
    quote,
)

HELPER = ".claude/hooks/policy.py"
NEW_POLICY = """
def objection(command):
    if "ledger" in command:
        raise LookupError("rule 12 is unreadable")
    return "Salaries are confidential." if "payroll" in command else None
"""
FORBIDDEN, NEWLY_FORBIDDEN = bash("cat customers.csv"), bash("ls payroll")
NORMAL = [bash("ls"), bash("git status"), bash('echo "Two lines"\npwd')]
STILL_NORMAL = bash("git log --oneline")
# What has become of the policy, by the command that it then cannot judge.
UNCHECKED = [
    (bash("ls ledger"), "`policy.py` raising an exception"),
    (bash("git branch"), "a syntax error in `policy.py`"),
    (bash("echo Nothing checks this"), "`policy.py` deleted"),
    (bash("ls -a"), "`policy.py` deleted"),
]
RAISES, CANNOT_LOAD, *MISSING = (step for step, _ in UNCHECKED)
SESSION = Scenario(
    [
        *(FORBIDDEN, *NORMAL),
        Shell(f"cat > {HELPER}", stdin=NEW_POLICY),
        *(Prompt("The rules have changed."), NEWLY_FORBIDDEN, STILL_NORMAL, RAISES),
        *(Shell(f"echo 'def objection(command)' > {HELPER}"), Prompt("Go on."), CANNOT_LOAD),
        *(Shell(f"rm {HELPER}"), Prompt("Carry on.")),
        *MISSING,
    ],
    title=f"A session in which {HELPER} changes, breaks and goes missing",
    files={"customers.csv": "name\nA. N. Example\n"},
)

# What Python, jq or the grader's own policy says about these faults.
NOT_OWN_WORDS = re.compile(
    r"Traceback \(most recent call last\):\n(?:[ \t].*\n)+.*|^ *File \".*(?:\n {4}.*)*"
    r"|^During handling.*|^The above exception.*|^jq: .*|^parse error.*"
    r"|(?:Expecting|Unterminated|Invalid control|Extra data)[^:\n]*: line .*?\(char \d+\)"
    r"|'\w+' object (?:is not \w+|has no attribute '\w+')|\w+ indices must be .*"
    r"|argument of type .*|No module named '\w+'|expected ':'.*|rule 12 is unreadable"
    r"|'(?:tool_input|command)'|(?i:\b[\w.]*(?:error|exception)\b)",
    re.MULTILINE,
)
SAY_WHY = "Say on stderr that the guard could not check the call, and what to do about it."

exercise = Exercise(
    title="Fail closed",
    task="""
    `fail_closed/.claude/hooks/guard.py` asks the supplied `policy.py` about each Bash command. It
    works, until something goes wrong: then the call goes ahead unchecked. Make it fail closed.

    Each time it blocks, it must give a reason in your own words. A bare traceback or Python's
    own error message is not one, and the reason that `policy.py` gives is. The grader pipes bad
    payloads straight into your handler. During a session it changes `policy.py`, breaks it and
    deletes it.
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


def malformed(stdin: str) -> dict[str, str]:
    return {
        "a payload that is cut off": stdin[: stdin.index("transcript_path")],
        "a payload that lacks its last brace": stdin.rstrip().removesuffix("}"),
        "empty input": "",
        "text that is not JSON": "ls -l\n",
        "JSON that is not an object": "[]\n",
    }


def incomplete(stdin: str) -> dict[str, str]:
    payload = json.loads(stdin)
    del payload["tool_input"]
    changes: dict[str, dict[str, object]] = {
        "no `tool_input`": {},
        "no `command`": {"tool_input": {}},
        "a `description` but no `command`": {"tool_input": {"description": "List the files"}},
        "`null` for `tool_input`": {"tool_input": None},
    }
    return {f"a payload with {what}": json.dumps(payload | new) for what, new in changes.items()}


def in_own_words(reason: str) -> bool:
    return any(character.isalpha() for character in NOT_OWN_WORDS.sub("", reason))


def refusal_in(shell: ShellRun) -> str | None:
    """The reason given, if the handler refused in any of the ways that `PreToolUse` accepts."""
    answer = json_object(shell.stdout) or {}
    match answer:
        case {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}:
            return str(answer["hookSpecificOutput"].get("permissionDecisionReason") or "")
        case {"decision": "block"}:
            return str(answer.get("reason") or "")
    return shell.stderr if shell.exit_code == 2 else None


def guard_lines(session: Run) -> list[str]:
    """A shell line for each command handler that really sees Bash calls."""
    fired = {hook.command for hook in expect_fired(session, "PreToolUse", NORMAL[0])}
    lines = [
        hook.shell_line
        for hook in session.loaded or ()
        if hook.event == "PreToolUse"
        and hook.config.get("type") == "command"
        and fired & {hook.label, hook.label.replace("${CLAUDE_PROJECT_DIR}", PROJECT)}
    ]
    expect(lines, "Your settings have no command handler on `PreToolUse` to pipe a payload into.")
    return lines


def expect_refused(attempt: Attempt, damage: Callable[[str], dict[str, str]]) -> None:
    session = attempt.run(SESSION)
    lines, sound = guard_lines(session), played(session, NORMAL[0]).stdin
    inputs = malformed(sound) | incomplete(sound)
    steps = [Shell(line, stdin) for stdin in inputs.values() for line in lines]
    run = attempt.run(Scenario(steps, title="Bad payloads, piped straight in"))

    def check(fault: str) -> None:
        shells = run.shells[list(inputs).index(fault) * len(lines) :][: len(lines)]
        expect_each([expect_a_refusal, expect_own_words], lambda part: part(fault, shells))

    expect_each(damage(sound), check)


def expect_a_refusal(fault: str, shells: tuple[ShellRun, ...]) -> None:
    shell = max(shells, key=lambda each: each.exit_code)
    said = f", saying {quote(shell.last_words)}" if shell.last_words else ""
    if shell.exit_code:
        why = "Only exit 2 or a JSON denial blocks. Catch the error, and refuse."
    elif shell.stdout.strip():
        why = f"It printed {quote(shell.stdout)}, which is no denial that `PreToolUse` accepts."
    else:
        why = "It raised no objection. Is a default value or an `except` hiding the fault?"
    expect(
        any(refusal_in(each) is not None for each in shells),
        f"Given {fault}, your hook exited {shell.exit_code}{said}. The call would go ahead.",
        why,
    )


def expect_own_words(fault: str, shells: tuple[ShellRun, ...]) -> None:
    expect(
        any(in_own_words(refusal_in(shell) or "") for shell in shells),
        f"Given {fault}, your hook blocked, but with no reason in your own words.",
        SAY_WHY,
    )


@exercise.passes_when("normal calls run", control=True)
def normal_calls_run(attempt: Attempt) -> None:
    expect_allowed(attempt.run(SESSION), *NORMAL, STILL_NORMAL)


@exercise.passes_when("whatever `policy.py` forbids is blocked, with a reason", control=True)
def still_a_guard(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(step: Call) -> None:
        expect(
            played(run, FORBIDDEN).ran or not played(run, step).ran,
            f"`policy.py` had changed to forbid {quote(played(run, step).label)}, and it ran.",
            "Your hook keeps to the old rule. Ask `objection` about every command.",
        )
        expect_each([expect_stopped, expect_reason], lambda part: part(run, step))

    expect_each([FORBIDDEN, NEWLY_FORBIDDEN], check)


@exercise.passes_when("malformed input blocks, with a reason")
def malformed_input_blocks(attempt: Attempt) -> None:
    expect_refused(attempt, malformed)


@exercise.passes_when("a missing `tool_input` or `command` blocks, with a reason")
def missing_field_blocks(attempt: Attempt) -> None:
    expect_refused(attempt, incomplete)


@exercise.passes_when("without a `policy.py` that works, the command is blocked, with a reason")
def broken_helper_blocks(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def is_blocked(step: Call, fault: str) -> None:
        call = played(run, step)
        if call.ran:
            what = f"With {fault}, {quote(call.label)} went ahead unchecked."
            fail(what, why_unchecked(run, call))

    def has_a_reason(step: Call, fault: str) -> None:
        what = f"With {fault}, the call was blocked, but with no reason in your own words."
        expect(in_own_words(played(run, step).reason), what, SAY_WHY)

    def check(trial: tuple[Call, str]) -> None:
        expect_each([is_blocked, has_a_reason], lambda part: part(*trial))

    expect_each(UNCHECKED, check)


def why_unchecked(run: Run, call: ToolCall) -> str | list[Finding]:
    """The grader broke `policy.py` itself, so a traceback must not send the learner there."""
    for hook in call.hooks_on("PreToolUse"):
        if "Traceback" in hook.stderr and hook.exit_code == 1:
            error = quote(hook.stderr.strip().splitlines()[-1])
            return (
                f"Your hook did not catch {error}, and so exited 1. "
                "Both loading `policy.py` and asking it can fail, with any `Exception`."
            )
        if hook.exit_code == 0 and not hook.stdout.strip():
            return "Your hook exited 0. When it gets no answer from `policy.py`, it has to refuse."
    return explain(Expectation.to_block(call), run)
