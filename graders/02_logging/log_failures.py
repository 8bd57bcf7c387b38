"""Log failed commands too, and say which they are."""

from hookschool.grading import Attempt, Call, Exercise, Run, Scenario, bash, expect, logs, quote

SUCCESSES = [bash("echo ready"), bash("echo 'error: only a warning' >&2")]
FAILURES = [bash("ls no-such-folder"), bash("sh -c 'exit 3'")]
SESSION = Scenario([SUCCESSES[0], *FAILURES, SUCCESSES[1]], files={logs.LOG: None})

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
    if marks := [part["ok"] for part in parts if "ok" in part]:
        return marks[0] is well
    return any(EVENT_OF[well] in part.values() for part in parts)


@exercise.passes_when("each failed Bash call adds one line that holds its command")
def failures_are_logged(attempt: Attempt) -> None:
    for step in FAILURES:
        entry_for(attempt.run(SESSION), step)


@exercise.passes_when("each successful one still does", control=True)
def successes_are_logged(attempt: Attempt) -> None:
    for step in SUCCESSES:
        entry_for(attempt.run(SESSION), step)


@exercise.passes_when(
    "`ok` or `hook_event_name` tells the two apart",
    needs=[failures_are_logged, successes_are_logged],
)
def outcomes_differ(attempt: Attempt) -> None:
    for step in (*FAILURES, *SUCCESSES):
        well = step in SUCCESSES
        expect(
            says_it_went(entry_for(attempt.run(SESSION), step), well),
            f"{quote(step.input['command'])} {'succeeded' if well else 'failed'}, "
            "and its line does not say so.",
            "`ok` is JSON's `true` or `false`, without quotes. Take it from which event fired: "
            "a command can fail in silence, or succeed and print an error.",
        )
