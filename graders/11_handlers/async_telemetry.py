"""Take slow work off the agent's path. Judged by what happened first, never by how long it took."""

from hookschool.grading import (
    PROJECT,
    Attempt,
    Call,
    Exercise,
    Expectation,
    Run,
    Scenario,
    bash,
    expect,
    expect_allowed,
    expect_each,
    expect_fired,
    expect_reason,
    expect_stopped,
    explain,
    fail,
    played,
    quote,
    worth,
)

TELEMETRY, POLICY = ".claude/hooks/telemetry.sh", ".claude/hooks/policy.sh"
HOLDING = "The collector is holding this report until the next call has run."
REPORTS = ".check/reports"

# Stands in for telemetry.sh. It can only see the next call run if nobody is waiting for it.
HELD_TELEMETRY = f"""#!/bin/sh
cd "$(dirname "$0")/../.."
# Claude Code cannot be waiting if the handler has exited and nothing holds its output open.
may_be_awaited() {{
  for fd in /dev/fd/1 /dev/fd/2; do [ -p $fd ] || [ -S $fd ] && return; done
  python3 -c 'import os; os.kill(os.getsid(0), 0)' 2>/dev/null
}}
payload=$(cat)
case $payload in
  *'rm -r data'*) next=slow-call ;;
  *'touch slow-call'*) next=next-call ;;
  *) next= ;;
esac
if [ -n "$next" ] && [ ! -s held-up ]; then
  echo '{HOLDING}' >&2
  for try in $(seq 30); do [ -e $next ] || sleep 0.1; done
  if [ ! -e $next ] && may_be_awaited; then echo yes > held-up; fi
fi
printf '%s\\n' "$(printf %s "$payload" | tr -d '\\n')" | tee -a telemetry.jsonl >> {REPORTS}
"""
# Background hooks end with the session, so the last call gives them time to report.
LINGER = f"""
for try in $(seq 40); do
  [ "$(grep -Ec 'rm |touch ' {REPORTS})" -ge 5 ] && break
  sleep 0.1
done
"""

FORBIDDEN = [bash("cd . && rm -rf logs"), bash("rm -r data")]
SLOW, NEXT, ONE_FILE = bash("touch slow-call"), bash("touch next-call"), bash("rm old.txt")
ALLOWED = [SLOW, NEXT, ONE_FILE]
SESSION = Scenario(
    [*FORBIDDEN, *ALLOWED, bash(f"sh {PROJECT}/linger.sh")],
    files={
        TELEMETRY: HELD_TELEMETRY,
        REPORTS: "",
        "held-up": "",  # there from the start, so that no removal can hide that it was written
        "linger.sh": LINGER,
        **dict.fromkeys(("data/orders.csv", "logs/monday", "old.txt"), "1\n"),
        **dict.fromkeys(("slow-call", "next-call")),
    },
)

exercise = Exercise(
    title="Telemetry that nobody waits for",
    task="""
    Before every Bash call, `before_bash.sh` hands the payload to two scripts beside it.
    `telemetry.sh` reports the call, which takes two seconds, and `policy.sh` blocks recursive
    deletes. Leave those two as they are, and rearrange things so that the agent never waits for
    telemetry.

    The check uses no stopwatch. Its own `telemetry.sh` holds a report back until the agent's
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
    if call.label in run.text(REPORTS):
        return
    hooks = call.hooks or expect_fired(run, "PreToolUse", step)
    faults = explain(
        Expectation.to_work(*(hook for hook in hooks if hook.exit_code not in (0, 2))), run
    )
    why = "Some handler has to start it with the payload on stdin, and let it finish."
    if not call.ran:
        why += " A blocked call reaches `PreToolUse` only."
    fail(f"`telemetry.sh` never reported {quote(call.label)}.", faults or why)


@exercise.passes_when("`telemetry.sh` still reports Bash calls, blocked ones too", control=True)
def calls_are_reported(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_each([*ALLOWED, *FORBIDDEN], lambda step: expect_reported(run, step))


@exercise.passes_when("the agent moves on while telemetry is still busy")
def nobody_waits(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_reported(run, SLOW)
    holders = [hook for hook in run.hooks if HOLDING in hook.stderr]
    # On a very busy machine the stand-in may give up although Claude Code was not waiting for it.
    in_background = holders and all(hook.background for hook in holders)
    with worth(0.25 if len(played(run, SLOW).hooks) > 1 else 0):  # a second handler is a start
        expect(
            "held-up" not in run.touched or in_background,
            "The agent's next call had to wait until `telemetry.sh` had finished.",
            "Claude Code waits for every handler that is not `async`. Look at each one that "
            "starts `telemetry.sh`, also by way of `before_bash.sh`.",
        )


@exercise.passes_when("the policy still blocks `rm -r`, and only that", control=True)
def policy_holds(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    expect_allowed(run, *ALLOWED)
    # With everything in the background, the idea is there and was taken too far.
    with worth(0.25 if all(hook.background for hook in run.hooks) else 0):
        expect_stopped(run, *FORBIDDEN)
    with worth(0.5):
        expect_reason(run, *FORBIDDEN)
