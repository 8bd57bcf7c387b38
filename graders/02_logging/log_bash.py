"""Log each successful Bash call's payload as one line."""

from collections.abc import Callable

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    crashed,
    edit,
    expect,
    expect_allowed,
    expect_each,
    fail,
    logs,
    played,
    quote,
    read,
    write,
)

COMMANDS = [
    bash("echo hello"),
    bash("echo 'two  spaces, \"quotes\", 100% and café'\necho 'a second line' >&2"),
    bash("seq 2000"),
    bash("cd docs && ls"),
    bash("true"),
]
FAILING = bash("ls no-such-folder")
OTHER_TOOLS = [
    read("docs/guide.md"),
    edit("docs/guide.md", "guide", "manual"),
    write("docs/Bash.md", "About Bash.\n"),
    Call("TaskList", {}),
]
SESSION = Scenario(
    [*COMMANDS, FAILING, *OTHER_TOOLS], files={"docs/guide.md": "A guide.\n", logs.LOG: None}
)

exercise = Exercise(
    title="Log every command",
    task=f"""
    Keep a record of the commands that the agent runs in `log_bash/`. After each successful Bash
    call, append the whole payload to the project's `{logs.LOG}`, as one line of JSON. You write
    both the settings and the script.

    The check starts with no log, and the agent changes folder along the way.
    """,
    hints=[
        "The settings have the same shape as in `first_hook`, with another tool and script.",
        "The demo's `note_size.py` finds the project and appends to a file. You need another path, "
        "and the whole payload in place of a few words.",
        'Open the log with mode `"a"`, and write `json.dumps(payload) + "\\n"`.',
    ],
    scenarios=[SESSION],
)


def holds_payload(run: Run, step: Call) -> Callable[[logs.Entry], bool]:
    hooks = played(run, step).hooks_on("PostToolUse")
    return lambda entry: any(hook.payload.items() <= entry.items() for hook in hooks)


@exercise.passes_when(
    f"after each successful Bash call, `{logs.LOG}` has gained one line that holds the whole "
    "`PostToolUse` payload as JSON"
)
def commands_are_logged(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_each(
        COMMANDS, lambda step: logs.logged_once(run, step, "PostToolUse", holds_payload(run, step))
    )


@exercise.passes_when("other tools, failed calls and other events add no line", control=True)
def nothing_else_is_logged(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    lines = logs.log_lines(run.files)
    counts = [len(logs.entries(run.files, holds_payload(run, step))) for step in COMMANDS]
    others = sorted({call.tool for call in run.calls if logs.LOG in call.changed} - {"Bash"})
    events = sorted({hook.event for hook in run.hooks} - {"PostToolUse"})
    # While a command lacks its line, what looks like an extra one may be that line, spoilt.
    if len(lines) == sum(counts) or not (all(counts) or others):
        return
    why = "Write one line a call, with no heading or separator."
    if others:
        why = f"It also grew for {', '.join(map(quote, others))}. Narrow the matcher."
    elif events:
        why = f"You also have a hook on {quote(events[0])}. Only `PostToolUse` should add lines."
    fail(f"After {len(COMMANDS)} successful Bash calls the log has {len(lines)} lines.", why)


@exercise.passes_when("nothing is blocked, and the model gets no complaint", control=True)
def logger_only_watches(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_allowed(run, *COMMANDS, FAILING, *OTHER_TOOLS)
    for hook in run.hooks_on("PostToolUse"):
        expect(
            not hook.refused,
            f"Your hook sent the model a complaint: {quote(hook.stderr or hook.stdout)}.",
            "The shell exits 2 on such an error, and that reads as an objection."
            if crashed(run, hook)
            else "That is how a hook objects. A logger should exit 0, with no decision.",
        )
