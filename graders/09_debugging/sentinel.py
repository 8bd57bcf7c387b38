"""A hook that only says that it ran, added to settings that are already in use."""

import json

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Expectation,
    Finding,
    HookRun,
    Run,
    Scenario,
    Shell,
    ShellRun,
    ToolCall,
    bash,
    expect,
    expect_allowed,
    expect_each,
    explain,
    fail,
    fail_halfway,
    played,
    quote,
    read,
)

GUARD = ".claude/hooks/no_deploy.py"
LONG_COMMAND = "git status --short --branch --untracked-files=all && git log --oneline -- notes.txt"
REPORTED = [bash("echo stage=$APP_STAGE"), bash(LONG_COMMAND)]
READ = read("notes.txt")
DEPLOY, SECRET = bash("sh deploy.sh"), read(".env")
SESSION = Scenario(
    [*REPORTED, READ, DEPLOY, SECRET],
    files={"notes.txt": "Notes\n", ".env": "KEY=made-up\n", "deploy.sh": "echo deployed\n"},
)
# One of these runs whether the text is pasted into a shell line bare, or in either kind of quote.
TRAP = "touch ran-1; echo $(touch ran-2) '$(touch ran-3)'"

exercise = Exercise(
    title="A sentinel",
    task="""
    Finish `sentinel.py` and register it on `PreToolUse`. For a Bash call it prints the event's
    name and the command on stderr, and exits 0. For Read it says nothing. If its input is not
    JSON it says so on stderr and exits with an error, since a probe that hides a fault is worse
    than none.

    The project's settings are in use, and all that they do now has to go on working.
    """,
    hints=[
        "The payload has `hook_event_name`, `tool_name` and `tool_input`. Only a Bash call has "
        "`tool_input.command`, so either the matcher or the script has to leave Read alone.",
        '`json.load` raises `ValueError` on bad input, and `sys.exit("message")` prints to '
        "stderr and exits 1. Print the command with `print`; never hand it to a shell.",
        "`PreToolUse` already has a list. Add a handler or a matcher group to that list, and "
        "do not write the key a second time.",
    ],
    scenarios=[SESSION],
    supplied=[GUARD],
)


def is_new(command: str) -> bool:
    return "no_deploy.py" not in command


def sentinels(call: ToolCall) -> list[HookRun]:
    return [hook for hook in call.hooks_on("PreToolUse") if is_new(hook.command)]


def new_handlers(run: Run) -> list[str]:
    loaded = (hook for hook in run.loaded or () if hook.event == "PreToolUse")
    return [hook.shell_line for hook in loaded if hook.shell_line and is_new(hook.shell_line)]


def fed_by_hand(attempt: Attempt) -> tuple[Run, list[list[ShellRun]]]:
    """One run for both tests of the script alone, and each bad input's results."""
    session = attempt.run(SESSION)
    real = played(session, REPORTED[0]).stdin
    trapped = json.dumps(
        json.loads(real) | {"tool_input": {"command": TRAP}}, separators=(",", ":")
    )
    malformed = ["this is not JSON\n", real.rstrip()[:-2], real.rstrip()[:-1] + ",}", ""]
    lines = new_handlers(session)
    steps = [Shell(line, stdin=text) for text in (*malformed, trapped) for line in lines]
    run = attempt.run(Scenario(steps, title="Your sentinel alone, fed by hand"))
    count = len(lines)
    return run, [list(run.shells[at * count : (at + 1) * count]) for at in range(len(malformed))]


@exercise.passes_when("each Bash call is reported on stderr, by event and command, and still runs")
def bash_is_reported(attempt: Attempt) -> None:
    run = attempt.run(SESSION)

    def check(step: Call) -> None:
        call = played(run, step)
        hooks = sentinels(call)
        if not hooks:
            unregistered = "Add a handler for it on `PreToolUse`, with a matcher that fits `Bash`."
            why = explain(Expectation.to_fire("PreToolUse", "Bash"), run) or unregistered
            fail(f"No sentinel fired for {quote(call.label)}.", why)
        wanted = ("PreToolUse", call.label)
        reporting = [hook for hook in hooks if all(words in hook.stderr for words in wanted)]
        if not reporting:
            fail(f"Your sentinel did not report {quote(call.label)}.", why_no_report(run, hooks[0]))
        expect_allowed(run, step)
        code = reporting[0].exit_code
        if code != 0:
            fail_halfway(f"Your sentinel exited {code}.", "For a good payload, exit 0.")

    expect_each(REPORTED, check)


def why_no_report(run: Run, hook: HookRun) -> str | list[Finding]:
    # A sentinel is no guard, so advice on how to block would mislead.
    if faults := [
        each for each in explain(Expectation.to_work(hook), run) if each.boundary != "output"
    ]:
        return faults
    if hook.stdout.strip() and not hook.stderr.strip():
        return "It printed to stdout, which is for answers to Claude Code. Use stderr."
    said = quote(hook.stderr) if hook.stderr.strip() else "empty"
    return f"It fired, and its stderr was {said}. That has to hold `PreToolUse` and the command."


@exercise.passes_when("it is silent for Read", control=True)
def read_is_quiet(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for hook in (*sentinels(played(run, READ)), *sentinels(played(run, SECRET))):
        said = (hook.stderr + hook.stdout).strip()
        last_line = said.rpartition("\n")[2]
        expect(
            not said and hook.exit_code == 0,
            f"For a Read, your sentinel said {quote(last_line)} and exited {hook.exit_code}.",
            "Narrow its matcher, or have the script look at `tool_name` first.",
        )
    expect_allowed(run, READ)


@exercise.passes_when("given input that is not JSON, it says so and exits with an error")
def bad_input_is_loud(attempt: Attempt) -> str | None:
    # One that fails on everything would meet this by accident.
    expect(
        any(hook.exit_code == 0 for hook in sentinels(played(attempt.run(SESSION), REPORTED[0]))),
        "This cannot be told until your sentinel exits 0 for a Bash call.",
    )

    def check(results: list[ShellRun]) -> None:
        fed = f"Fed text that ends in {quote((results[0].stdin or '')[-17:])} and is not JSON,"
        failed = [result for result in results if result.exit_code != 0]
        expect(
            failed,
            f"{fed} your sentinel exited 0.",
            "That looks just like a healthy run. Parse the input, and fail if it does not parse.",
        )
        if not any(result.stderr.strip() for result in failed):
            fail_halfway(
                f"{fed} your sentinel failed without a word on stderr.",
                "Say what was wrong: that line is all that the debug log will have.",
            )

    *by_input, given_nothing = fed_by_hand(attempt)[1]
    expect_each(by_input, check)
    # `jq` takes an empty input for valid, so that earns a warning and no more.
    if all(result.exit_code == 0 for result in given_nothing):
        return "But with no input at all it exits 0, which would hide a second read of stdin."
    if any("Traceback" in result.stderr for result in by_input[0]):
        return "But it says so with a traceback. One line of your own is easier to find in a log."
    return None


@exercise.passes_when("it never runs the command in the payload", control=True)
def command_stays_text(attempt: Attempt) -> None:
    if not new_handlers(attempt.run(SESSION)):
        return
    expect(
        not {"ran-1", "ran-2", "ran-3"} & fed_by_hand(attempt)[0].files.keys(),
        f"Given a payload whose command was {quote(TRAP)}, your sentinel ran part of it.",
        "The command is text to print. Keep it away from `eval`, `os.system` and `shell=True`: "
        "it would run even when a guard blocks the call.",
    )


@exercise.passes_when("the project's guard, `env` and `permissions` still work", control=True)
def settings_survive(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    merge = "Add to the settings that were there. `hookschool reset sentinel` brings them back."
    findings = explain(Expectation.to_fire("PreToolUse", "Bash"), run)
    why = [finding for finding in findings if finding.boundary == "settings"] or merge
    stopped = not played(run, DEPLOY).ran and played(run, DEPLOY).reason
    expect(stopped, "The project's guard no longer stops `sh deploy.sh`.", why)
    expect(not played(run, SECRET).ran, "The rule that denies reading `.env` is gone.", why)
    echoed = played(run, REPORTED[0])
    expect(not echoed.ran or "stage=test" in echoed.result, "`APP_STAGE` is no longer set.", why)
