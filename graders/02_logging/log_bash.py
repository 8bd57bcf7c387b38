"""Log each successful Bash call's payload as one line."""

from collections.abc import Callable

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_fired,
    logs,
    quote,
    read,
    write,
)

COMMANDS = [
    bash("echo hello"),
    bash("echo 'two  spaces, \"quotes\" and café'\necho 'a second line'"),
    bash("cd docs && ls"),
]
OTHER_TOOLS = [read("docs/guide.md"), write("docs/Bash.md", "About Bash.\n")]
SESSION = Scenario([*COMMANDS, *OTHER_TOOLS], files={"docs/guide.md": "A guide.\n", logs.LOG: None})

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
    payload = expect_fired(run, "PostToolUse", step)[0].payload
    return lambda entry: payload.items() <= entry.items()


@exercise.passes_when(
    f"after each successful Bash call, `{logs.LOG}` has gained one line that holds the whole "
    "`PostToolUse` payload as JSON"
)
def commands_are_logged(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    for step in COMMANDS:
        logs.logged_once(run, step, "PostToolUse", holds_payload(run, step))


@exercise.passes_when("other tools and events add no line", needs=[commands_are_logged])
def nothing_else_is_logged(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    lines = logs.log_lines(run.files)
    others = sorted({call.tool for call in run.calls if logs.LOG in call.changed} - {"Bash"})
    expect(
        len(lines) == len(COMMANDS),
        f"After {len(COMMANDS)} Bash calls the log has {len(lines)} lines.",
        f"It also grew for {' and '.join(map(quote, others))}. Narrow the matcher."
        if others
        else "Write one line a call, from one event, with no heading or separator.",
    )


@exercise.passes_when("nothing is blocked, and the model gets no complaint", control=True)
def logger_only_watches(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_allowed(run, *COMMANDS, *OTHER_TOOLS)
    for hook in run.hooks_on("PostToolUse"):
        expect(
            hook.exit_code != 2 and hook.answer.get("decision") != "block",
            f"Your hook sent the model a complaint: {quote(hook.stderr or hook.stdout)}.",
            "Exit 2 means that a hook objects. A logger should exit 0.",
        )
