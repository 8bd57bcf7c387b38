"""Order two steps. The check forces each race to happen, so luck and sleeps decide nothing."""

import hashlib
import posixpath
from typing import NamedTuple

from hookschool.grading import (
    Attempt,
    Exercise,
    Expectation,
    HookRun,
    Run,
    Scenario,
    Shell,
    expect,
    expect_fired,
    explain,
    fail,
    played,
    quote,
    read,
    worth,
    write,
)

HOOKS = ".claude/hooks"
UNTIDY = {"first.txt": "one   \n", "docs/second file.md": 'a "100%" sure C:\\temp \n'}
WRITES = [write(name, text) for name, text in UNTIDY.items()]

# Takes the place of each step, and notes its start and end around the real one. Claude Code
# gives every handler a process session of its own, so that number tells handlers apart.
TRACER = """#!/usr/bin/env python3
import io, os, runpy, sys, time
from pathlib import Path

check = Path(__file__).resolve().parents[2] / ".check"
payload = sys.stdin.read()
step = Path(__file__).stem
about = "first.txt" if "first.txt" in payload else "docs/second file.md" if payload else ""
if "only-read.txt" in payload:
    (check / "fired-for-a-read").touch()
    sys.exit()


def note(moment):
    with (check / "trace").open("a") as trace:
        trace.write(f"{step}\\t{moment}\\t{about}\\t{os.getsid(0)}\\n")


note("start")
if (step, about) == ("tidy", "first.txt") and (check / "hold").exists():
    (check / "holding").touch()
    for _ in range(200):
        if (check / "hold").exists():
            time.sleep(0.02)
sys.stdin = io.StringIO(payload)
runpy.run_path(str(check / f"{step}.py"))
note("end")
"""
TRACING = f"""
for step in tidy checksum; do
  mv {HOOKS}/$step.py .check/ && cp .check/tracer {HOOKS}/$step.py
done
"""
# One firing is held inside `tidy.py` while a second runs from start to finish.
OVERLAP = """
fire() { for handler in .check/handler-*; do sh "$handler" < ".check/payload-$1" & done; wait; }
touch .check/hold
{ fire 0; touch .check/holding; } &
until [ -e .check/holding ]; do sleep 0.02; done
(fire 1)
rm .check/hold
wait
"""

# There from the start, so that no removal can hide that it was touched.
FIRED_FOR_A_READ = ".check/fired-for-a-read"
FRESH = {FIRED_FOR_A_READ: "", ".check/tracer": TRACER, ".check/trace": None, "checksums.txt": None}
SESSION = Scenario(
    [*WRITES, read("only-read.txt")],
    "two writes and a read",
    files={**FRESH, **dict.fromkeys(UNTIDY), "only-read.txt": "three \n"},
    setup=TRACING,
)

exercise = Exercise(
    title="One after the other",
    task="""
    After each Write, `tidy.py` should strip the file's trailing spaces, and then `checksum.py`
    should record the checksum of the result. Both are programs that read the payload on stdin.
    Today they are two handlers that pass it through `payload.tmp`, and the checksums are wrong
    whenever the `sleep` is too short.

    Leave the two programs as they are, and run them in order from one `PostToolUse` handler. Two
    subagents can write at the same moment, so it also has to work when two copies of it overlap.
    """,
    hints=[
        "The order of handlers in a list means nothing. The order of lines in a script does.",
        "Both steps need the payload, and stdin can be read only once. Where can a script keep it "
        "that another copy of the script cannot reach?",
        "In `after_write.sh`: `payload=$(cat)`, then `printf '%s\\n' \"$payload\" |` in front of "
        "each step. Make that script the only handler.",
    ],
    scenarios=[SESSION],
    supplied=[f"{HOOKS}/tidy.py", f"{HOOKS}/checksum.py"],
)


class Note(NamedTuple):
    step: str
    moment: str
    about: str
    handler: str


def trace_of(run: Run) -> list[Note]:
    rows = (line.split("\t") for line in run.text(".check/trace").splitlines())
    return [Note(*row) for row in rows if len(row) == len(Note._fields)]


def overlapping(attempt: Attempt) -> Run:
    """The learner's handlers, fed the two payloads of the real session so that they overlap."""
    run = attempt.run(SESSION)
    fired = [expect_fired(run, "PostToolUse", step) for step in WRITES]
    handlers = {hook.shell_line for hook in run.loaded or () if hook.event == "PostToolUse"}
    files = {
        **FRESH,
        **UNTIDY,
        ".check/overlap.sh": OVERLAP,
        **{f".check/handler-{at}": line for at, line in enumerate(sorted(handlers))},
    }
    # As a step's stdin, a payload gets the paths of the new run.
    saves = [Shell(f"cat > .check/payload-{at}", hooks[0].stdin) for at, hooks in enumerate(fired)]
    script = [*saves, Shell("sh .check/overlap.sh", stdin="")]
    return attempt.run(Scenario(script, "two copies at once", files=files, setup=TRACING))


def expect_in_order(run: Run) -> None:
    for name in UNTIDY:
        tidying = False
        tidied = False
        for note in (note for note in trace_of(run) if note.about == name):
            if note.step == "tidy":
                tidying, tidied = note.moment == "start", note.moment == "end"
            expect(
                note.step == "tidy" or (tidied and not tidying),
                f"`checksum.py` started on {quote(name)} before `tidy.py` had finished with it.",
                "Start the second step when the first has ended: no `&` or `|` between them. "
                "If it is in order, `tidy.py` crashed, and the timeline says why.",
            )


def is_recorded(run: Run, name: str) -> bool:
    digest = hashlib.sha256(f"{UNTIDY[name].strip()}\n".encode()).hexdigest()
    base = posixpath.basename(name)
    lines = [line for line in run.text("checksums.txt").splitlines() if line.endswith(base)]
    return set(lines) == {f"{digest}  {base}"}


def expect_done_in_order(run: Run, hooks: list[HookRun]) -> None:
    expect(
        not any(hook.background for hook in hooks),
        "A handler is `async`, so the agent can move on, or finish, before the steps have run.",
        "Let Claude Code wait for them.",
    )
    garbled = [hook for hook in hooks if "JSONDecodeError" in hook.stderr]
    expect(
        not garbled or not all(note.about for note in trace_of(run)),
        "A step crashed, because the payload that it got was no longer valid JSON.",
        "`echo` in `sh`, `read` without `-r` and the format of `printf` all alter backslashes. "
        "Pass it on with `printf '%s\\n' \"$payload\"`.",
    )
    starts = [note for note in trace_of(run) if note.moment == "start"]
    for step in ("tidy", "checksum"):
        started = [note for note in starts if note.step == step]
        if not started:
            fail(f"`{step}.py` never ran.", explain(Expectation.to_work(*hooks), run))
    tidiers = {note.handler for note in starts if note.step == "tidy"}
    expect(
        all(note.handler in tidiers for note in starts) and len(tidiers) <= len(WRITES),
        "The steps are started by separate handlers, so they race.",
        "Handlers for one event start together, whatever their order in the file. A `sleep` "
        "only changes the odds.",
    )
    for note in starts:
        expect(
            note.about,
            f"`{note.step}.py` found nothing on stdin.",
            "Whatever reads stdin first uses it up. Each step needs its own copy of the payload.",
        )
    expect_in_order(run)
    for call, name in zip(WRITES, UNTIDY, strict=True):
        if not is_recorded(run, name):
            fail(
                f"`checksums.txt` does not hold the checksum of the tidied {quote(name)}.",
                explain(Expectation.to_work(*played(run, call).hooks), run),
            )


@exercise.passes_when("one handler runs `tidy.py` to its end and then `checksum.py`")
def steps_are_in_order(attempt: Attempt) -> None:
    run = attempt.run(SESSION)
    hooks = [hook for step in WRITES for hook in expect_fired(run, "PostToolUse", step)]
    in_one_handler = len(hooks) == len(WRITES) and (hooks[0].background or trace_of(run))
    with worth(0.5 if in_one_handler else 0):
        expect_done_in_order(run, hooks)


@exercise.passes_when(
    "two copies of the hook can overlap, because they share no temporary file",
    needs=[steps_are_in_order],
)
def copies_keep_apart(attempt: Attempt) -> None:
    run = overlapping(attempt)
    expect_in_order(run)
    for name in UNTIDY:
        expect(
            is_recorded(run, name),
            f"When the hooks of two Writes overlapped, {quote(name)} got no checksum.",
            "If the payload waits in a file with a fixed name, the second copy overwrites it.",
        )


@exercise.passes_when("a file that is only read is left alone", control=True)
def reads_are_left_alone(attempt: Attempt) -> None:
    expect(
        FIRED_FOR_A_READ not in attempt.run(SESSION).touched,
        "The steps were started after a Read too.",
        "A Read has a `file_path` as well. Keep the group's matcher to `Write`.",
    )
