"""Take slow work off the agent's path. Judged by what happened first, never by how long it took."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Run,
    Scenario,
    bash,
    diagnosis,
    expect,
    expect_allowed,
    expect_fired,
    expect_reason,
    expect_stopped,
    fail,
    played,
    quote,
)

TELEMETRY, POLICY = ".claude/hooks/telemetry.sh", ".claude/hooks/policy.sh"
HOLDING = "The collector is holding this report until the next call has run."

# Stands in for telemetry.sh. It can only see the next call run if nobody is waiting for it.
HELD_TELEMETRY = f"""#!/bin/sh
cd "$(dirname "$0")/../.."
payload=$(cat)
case $payload in *'touch slow-call'*)
  echo '{HOLDING}' >&2
  for try in $(seq 30); do [ -e next-call ] || sleep 0.1; done
  [ -e next-call ] || touch held-up
esac
printf '%s\\n' "$payload" | tr -d '\\n' | {{ cat; echo; }} >> telemetry.jsonl
"""
# Background hooks end with the session, so the last call gives this one time to report.
LINGER = "for try in $(seq 40); do grep -qs slow-call telemetry.jsonl || sleep 0.1; done\n"

FORBIDDEN, SLOW, NEXT = bash("rm -r data"), bash("touch slow-call"), bash("touch next-call")
SESSION = Scenario(
    [FORBIDDEN, SLOW, NEXT, bash(f"sh {PROJECT}/linger.sh")],
    files={TELEMETRY: HELD_TELEMETRY, "linger.sh": LINGER, "data/orders.csv": "id\n1\n"},
)

exercise = Exercise(
    title="Telemetry that nobody waits for",
    task="""
    Before every Bash call, `before_bash.sh` hands the payload to two scripts beside it.
    `telemetry.sh` reports the call, which takes two seconds, and `policy.sh` blocks recursive
    deletes. Leave those two as they are, and rearrange things so that the agent never waits for
    telemetry.

    The check uses no stopwatch. Its own `telemetry.sh` holds one report back until the agent's
    *next* call has run, and gives up if that does not happen.
    """,
    hints=[
        "Which of the two scripts has an answer that Claude Code needs before it goes on?",
        "`async` applies to a whole handler, and a handler in the background cannot block.",
        "Use two handlers in the one matcher group. Each gets its own copy of the payload, and "
        'only one has `"async": true`.',
    ],
    scenarios=[SESSION],
    supplied=[TELEMETRY, POLICY],
)


def expect_reported(run: Run, step: Call) -> None:
    call = played(run, step)
    if call.label in run.text("telemetry.jsonl"):
        return
    hooks = call.hooks or expect_fired(run, "PreToolUse", step)
    faults = diagnosis.faults_in(run, *(hook for hook in hooks if hook.exit_code not in (0, 2)))
    why = "Some handler has to start it with the payload on stdin, and let it finish."
    if not call.ran:
        why += " A blocked call reaches `PreToolUse` only."
    fail(f"`telemetry.sh` never reported {quote(call.label)}.", faults or why)


@exercise.passes_when("`telemetry.sh` still reports Bash calls, blocked ones too", control=True)
def calls_are_reported(attempt: Attempt) -> None:
    for step in (SLOW, FORBIDDEN):
        expect_reported(attempt.run(SESSION), step)


@exercise.passes_when(
    "the agent moves on while telemetry is still busy", needs=[calls_are_reported]
)
def nobody_waits(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    holders = [hook for hook in played(run, SLOW).hooks if HOLDING in hook.stderr]
    # On a very busy machine the stand-in may give up although Claude Code was not waiting for it.
    in_background = holders and all(hook.background for hook in holders)
    expect(
        "held-up" not in run.files or in_background,
        "The agent's next call had to wait until `telemetry.sh` had finished.",
        "Claude Code waits for every handler that is not `async`. Look at each one that starts "
        "`telemetry.sh`, also by way of `before_bash.sh`.",
    )


@exercise.passes_when("the policy still blocks `rm -r`, and only that", control=True)
def policy_holds(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_stopped(run, FORBIDDEN)
    expect_reason(run, FORBIDDEN)
    expect_allowed(run, SLOW, NEXT)
