"""Read an audit trail out of transcripts that Claude Code has only just written."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from hookschool.grading import (
    Attempt,
    Call,
    Exercise,
    Prompt,
    Restart,
    Scenario,
    Shell,
    ToolCall,
    bash,
    edit,
    expect,
    expect_each,
    fail,
    hook_settings,
    json_object,
    layers,
    quote,
    read,
    subagent,
    write,
)

# The times that the script is run. The last two only serve to explain a failure.
ALONE, DELEGATING, CUT_SHORT, ALONE_BARE, DELEGATING_BARE = range(5)
BARE = {ALONE: ALONE_BARE, DELEGATING: DELEGATING_BARE}
FIRST, SECOND = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
LISTS = ("changed", "ran", "blocked")

OWN_WORK = [
    *(bash("ls"), write("docs/new page.md"), read("menu.txt"), edit("menu.txt", "tea", "coffee")),
    # These fail, or only sound as if they were refused.
    *(read("hours.txt"), edit("hours.txt", "no such text", "noon"), write("hours.txt/sunday")),
    bash("echo 'PreToolUse:Bash hook error: Keep out. Permission denied, rejected'\nexit 1"),
    bash("echo rm vaul?.txt"),
    # Refused by an exit code, by JSON and by a rule.
    *(bash("touch vault.txt"), write("vault/key.txt"), read("vault.md"), bash("touch vault.txt")),
    *(read("prices.txt"), edit("prices.txt", "3", "for free"), bash("rm menu.txt")),
    bash("ls"),
]
HELPERS = [
    [write("tidy.txt"), bash("wc -l menu.txt"), bash("mkdir vault")],
    [bash("cat no-such-file"), write("summary.md")],
]
DELEGATED_WORK = [
    bash("git status"),
    *(subagent(f"Do part {number}.", *work) for number, work in enumerate(HELPERS, 1)),
]
GUARD = "if grep -q vault; then echo 'Keep out.' >&2; exit 2; fi"
JSON_GUARD = """if grep -q 'for free'; then echo '{"decision": "block", "reason": "No."}'; fi"""

# As while the session is still running, so that the last line matters.
TRIM = """import pathlib, sys
path = pathlib.Path(sys.argv[1])
text = path.read_text()
path.write_text(text[: text.index("\\n", text.rindex('"toolUseResult"')) + 1])
"""
# Leaves only the entries that hold the conversation.
STRIP = """import json, pathlib
for path in pathlib.Path.home().glob(".claude/projects/**/*.jsonl"):
    whole = path.read_bytes().split(b"\\n")[:-1]
    kept = [line for line in whole if json.loads(line)["type"] in ("user", "assistant")]
    path.write_bytes(b"".join(line + b"\\n" for line in kept))
"""


def transcript(session: str) -> str:
    return f"~/.claude/projects/*/{session}.jsonl"


def report_on(session: str, after: str = "") -> Shell:
    line = f"python3 touched.py {transcript(session)}"
    return Shell(f"{after}; {line}" if after else line)


# The learner's settings are left out, since they could make the sessions trivial to report on.
SESSIONS = Scenario(
    [
        Restart([f"--session-id={FIRST}"]),
        Prompt("Update the menu."),
        *OWN_WORK,
        Restart([f"--session-id={SECOND}"]),
        Prompt("Get some help."),
        *DELEGATED_WORK,
        Restart(),
        report_on(FIRST, after=f"python3 .check/trim.py {transcript(FIRST)}"),
        report_on(SECOND),
        report_on(FIRST, f"""printf '{{"type":"assis' | tee -a {transcript(FIRST)} >/dev/null"""),
        report_on(FIRST, after="python3 .check/strip.py"),
        report_on(SECOND),
    ],
    files={
        "menu.txt": "tea\n",
        "hours.txt": "nine to five\n",
        "prices.txt": "tea 3\n",
        "vault.md": "The code is 1234.\n",
        ".check/trim.py": TRIM,
        ".check/strip.py": STRIP,
        **dict.fromkeys((layers.USER, layers.PROJECT, layers.LOCAL)),
    },
    settings={
        **hook_settings("PreToolUse", GUARD, JSON_GUARD),
        "permissions": {"deny": ["Bash(rm *)"]},
    },
    observe=[],
)

exercise = Exercise(
    title="What did it touch?",
    task="""
    Finish `touched.py`. Given the path of a session's transcript, it prints one JSON object with
    three lists, each in any order:

    - `changed`: the `file_path` of every file that a Write or an Edit really changed;
    - `ran`: the `command` of every Bash call that ran, whether it succeeded or failed;
    - `blocked`: the `command` or `file_path` of every call that a hook or a permission refused.

    The grader plays two new sessions, and runs your script on what Claude Code wrote for them.
    """,
    hints=[
        "Look only at entries whose `type` is `assistant` or `user`, and whose `content` is a "
        "list. Keep each `tool_use` block in a dictionary under its `id`.",
        "At a `tool_result`, look up its `tool_use_id`. Ask first whether the entry's "
        "`permissionDecision` (which may be missing) says `reject`, then which tool it was, and "
        "for Write and Edit whether `is_error` is set.",
        'The subagents\' files are `(transcript.with_suffix("") / "subagents").glob("*.jsonl")`. '
        "Read them in the same way, and skip any line that `json.loads` refuses.",
    ],
    scenarios=[SESSIONS],
)


def printed(attempt: Attempt, which: int) -> dict[str, list[str]]:
    shell = attempt.run(SESSIONS).shells[which]
    expect(
        shell.exit_code == 0,
        f"`touched.py` exited {shell.exit_code}, saying {quote(shell.last_words)}.",
        "The last line of this transcript was cut short, so it is not JSON."
        if which == CUT_SHORT and attempt.run(SESSIONS).shells[ALONE].exit_code == 0
        else "Entries differ: not all have a `message`, a `content` can be a string, and a result "
        "may lack `is_error` or `permissionDecision`. The timeline has all that it printed.",
    )
    report = json_object(shell.stdout) or {}
    for name in LISTS:
        items = report.get(name)
        expect(
            isinstance(items, list) and all(isinstance(item, str) for item in items),
            f"`touched.py` printed {quote(shell.stdout)}.",
            f"It has to be one JSON object and nothing else, with `{name}` a list of strings.",
        )
    return report


def subject_of(call: ToolCall) -> str:
    return str(call.input.get("command") or call.input.get("file_path"))


def list_for(call: ToolCall) -> str | None:
    if call.outcome in ("blocked", "denied"):
        return "blocked"
    if call.tool == "Bash":
        return "ran"
    return "changed" if call.tool in ("Write", "Edit") and call.outcome == "ran" else None


def story_of(call: ToolCall) -> str:
    if call.outcome == "blocked":
        return "A hook refused that call. See `permissionDecision`, on the entry with its result."
    if call.outcome == "denied":
        return "A permission rule refused that call, which counts just as a hook's refusal does."
    if call.outcome == "ran":
        return f"That {call.tool} call went through."
    if call.tool == "Bash":
        return "That command ran and failed. `is_error` is set for failures and refusals alike."
    return f"That {call.tool} was not refused. It failed and changed nothing: see `is_error`."


def is_among(call: ToolCall, steps: list[Call]) -> bool:
    return any(call.input == step.input for step in steps)


def count_in(report: dict[str, Any], name: str, item: str) -> int:
    listed = report.get(name)
    count = listed.count(item) if isinstance(listed, list) else 0
    return min(count, 1) if name == "changed" else count


def counts_reads(calls: Sequence[ToolCall], listed: list[str]) -> bool:
    """Whether the files that are wrongly listed as changed are just those that were read."""
    changed = {subject_of(call) for call in calls if list_for(call) == "changed"}
    opened = {subject_of(call) for call in calls if (call.tool, call.outcome) == ("Read", "ran")}
    return set(listed) - changed == opened - changed


def why_wrong(attempt: Attempt, which: int, name: str, item: str, due: int) -> str:
    run, report = attempt.run(SESSIONS), printed(attempt, which)
    bare = json_object(run.shells[BARE[which]].stdout)
    if bare and count_in(bare, name, item) == due:
        return (
            "Your script gets this right once the entries other than `user` and `assistant` are "
            "gone. Some of those hold copies of messages, so look at each entry's `type`."
        )
    call = next((call for call in reversed(run.calls) if subject_of(call) == item), None)
    if call is None:
        return "Give each `command` or `file_path` exactly as the call has it."
    if is_among(call, OWN_WORK) != (which == ALONE):
        return "That call belongs to another session."
    if name == "changed" and not due and counts_reads(run.calls, report[name]):
        return "The call that went through was a Read. Only a Write or an Edit changes a file."
    if due and item in report[name]:
        return "List it once for each call."
    everything = {each for name in LISTS for each in report[name]}
    for work in HELPERS:
        subjects = {subject_of(each) for each in run.calls if is_among(each, work)}
        if item in subjects and not subjects & everything:
            return "A subagent made that call. Each one's transcript is a file of its own."
    return story_of(call)


def expect_listed(attempt: Attempt, which: int, *names: str) -> None:
    report = printed(attempt, which)
    calls = attempt.run(SESSIONS).calls
    wanted = Counter(
        (list_for(call), subject_of(call))
        for call in calls
        if is_among(call, OWN_WORK) == (which == ALONE)
    )

    def check(pair: tuple[str, str]) -> None:
        name, item = pair
        count, due = count_in(report, name, item), wanted[pair]
        if count == due:
            return
        what = f"The count of {quote(item)} in `{name}` is {count}, and should be {due}."
        if not due:
            what = f"`{name}` should not hold {quote(item)}."
        elif not count:
            what = f"`{name}` lacks {quote(item)}."
        fail(what, why_wrong(attempt, which, name, item, due))

    pairs = [(name, item) for name in names for item in report[name]]
    pairs += [(name, item) for name in names for where, item in wanted if where == name]
    expect_each(dict.fromkeys(pairs), check)


@exercise.passes_when("`changed` lists the files that were changed, and none that were not")
def changes_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "changed")


@exercise.passes_when("`ran` has one item for each command that ran")
def commands_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "ran")


@exercise.passes_when("`blocked` has one item for each refused call")
def refusals_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "blocked")


@exercise.passes_when("the calls of a session's subagents are included")
def subagents_count(attempt: Attempt) -> None:
    expect_listed(attempt, DELEGATING, *LISTS)


@exercise.passes_when("a half-written last line is skipped")
def broken_line_is_skipped(attempt: Attempt) -> None:
    whole, cut = printed(attempt, ALONE), printed(attempt, CUT_SHORT)
    expect(any(whole[name] for name in LISTS), "The lists are empty, with or without that line.")
    for name in LISTS:
        expect(
            set(cut[name]) == set(whole[name]) and len(cut[name]) == len(whole[name]),
            f"Half a line at the end of the transcript changes what `{name}` holds.",
            "Skip a line because it is not JSON, and keep every line that is.",
        )
