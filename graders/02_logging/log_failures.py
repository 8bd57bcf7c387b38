"""Log failed commands too, and say which they are."""

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    expect,
    expect_each,
    logs,
    quote,
)

# Each failure comes with a success that looks more like one than it does.
PAIRS = [
    (bash("sh -c 'exit 3'"), bash("echo 'Exit code 1: error' >&2")),
    (bash("ls no-such-folder"), bash("ls no-such-file || true")),
    (bash('echo "all  is well"\nfalse'), bash("mkdir docs && cd docs")),
]
FAILURES, SUCCESSES = zip(*PAIRS, strict=True)
SESSION = Scenario([step for pair in PAIRS for step in pair], files={logs.LOG: None})

EVENT_OF = {True: "PostToolUse", False: "PostToolUseFailure"}

exercise = Exercise(
    title="Log the failures too",
    task=f"""
    To judge by `{logs.LOG}`, nothing in `log_failures/` has ever gone wrong. Make every Bash call
    add one line of JSON that holds its command, whether it succeeds or fails.

    A reader has to be able to tell which it was. Give each line `"ok": true` or `"ok": false`, or
    else keep the payload's `hook_event_name` in it.
    """,
    hints=[
        "A failed call fires another event, and each event has its own list of matcher groups. "
        "Both can run the same script.",
        "The script reads `tool_response`. Does a failure's payload have one?",
        'The call succeeded if `payload["hook_event_name"] == "PostToolUse"`.',
    ],
    scenarios=[SESSION],
)


def entry_for(run: Run, step: Call) -> logs.Entry:
    return logs.logged_once(run, step, EVENT_OF[step in SUCCESSES], logs.names_command(step))


def says_it_went(entry: logs.Entry, well: bool) -> bool:
    parts = list(logs.objects_in(entry))
    if marks := [part["ok"] for part in parts if isinstance(part.get("ok"), bool)]:
        return marks[0] is well
    named = {went for went, event in EVENT_OF.items() for part in parts if event in part.values()}
    return named == {well}


def why_unclear(entry: logs.Entry) -> str:
    marks = [part["ok"] for part in logs.objects_in(entry) if "ok" in part]
    if not marks:
        return "It needs `ok`, or the `hook_event_name` of its own payload."
    if not isinstance(marks[0], bool):
        return "`ok` has to be JSON's `true` or `false`, without quotes."
    return (
        "Its `ok` says the opposite. Take that from which event fired: "
        "a command can fail in silence, or succeed and print an error."
    )


@exercise.passes_when("each failed Bash call adds one line that holds its command")
def failures_are_logged(attempt: Attempt) -> None:
    expect_each(FAILURES, lambda step: entry_for(attempt.run(SESSION), step))


@exercise.passes_when("each successful one still does", control=True)
def successes_are_logged(attempt: Attempt) -> None:
    expect_each(SUCCESSES, lambda step: entry_for(attempt.run(SESSION), step))


@exercise.passes_when(
    "`ok` or `hook_event_name` tells the two apart",
    needs=[failures_are_logged, successes_are_logged],
)
def outcomes_differ(attempt: Attempt) -> None:
    def check(pair: tuple[Call, Call]) -> None:
        for step in pair:
            well, entry = step in SUCCESSES, entry_for(attempt.run(SESSION), step)
            expect(
                says_it_went(entry, well),
                f"{quote(step.input['command'])} {'succeeded' if well else 'failed'}, "
                "and its line does not say so.",
                why_unclear(entry),
            )

    expect_each(PAIRS, check)
