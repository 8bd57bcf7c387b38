"""Read an audit trail out of transcripts that Claude Code has only just written."""

from collections import Counter

from hookschool.grading import (
    Attempt,
    Exercise,
    Prompt,
    Restart,
    Scenario,
    Shell,
    ToolCall,
    bash,
    edit,
    expect,
    fail,
    hook_settings,
    json_object,
    layers,
    quote,
    read,
    subagent,
    write,
)

ALONE, DELEGATING, CUT_SHORT = range(3)  # the three times that the script is run
FIRST, SECOND = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
LISTS = ("changed", "ran", "blocked")

OWN_WORK = [
    *(bash("ls"), write("docs/new page.md"), read("menu.txt"), edit("menu.txt", "tea", "coffee")),
    *(read("hours.txt"), edit("hours.txt", "no such text", "noon")),
    bash("echo 'PreToolUse:Bash hook error: only a quotation'\nexit 1"),
    *(bash("touch vault.txt"), write("vault/key.txt"), bash("rm menu.txt"), bash("ls")),
]
DELEGATED_WORK = [
    bash("git status"),
    subagent("Tidy up.", write("tidy.txt"), bash("wc -l menu.txt"), bash("mkdir vault")),
]
GUARD = "if grep -q vault; then echo 'Keep out.' >&2; exit 2; fi"


# As while the session is still running, so that the last line matters.
END_ON_A_RESULT = "python3 .check/trim.py"
TRIM = """import pathlib, sys
path = pathlib.Path(sys.argv[1])
text = path.read_text()
path.write_text(text[: text.index("\\n", text.rindex('"toolUseResult"')) + 1])
"""


def transcript(session: str) -> str:
    return f"~/.claude/projects/*/{session}.jsonl"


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
        Shell(f"{END_ON_A_RESULT} {transcript(FIRST)}; python3 touched.py {transcript(FIRST)}"),
        Shell(f"python3 touched.py {transcript(SECOND)}"),
        Shell(
            f"""printf '{{"type":"assis' | tee -a {transcript(FIRST)} >/dev/null; """
            f"python3 touched.py {transcript(FIRST)}"
        ),
    ],
    files={
        "menu.txt": "tea\n",
        "hours.txt": "nine to five\n",
        ".check/trim.py": TRIM,
        **dict.fromkeys((layers.USER, layers.PROJECT, layers.LOCAL)),
    },
    settings={**hook_settings("PreToolUse", GUARD), "permissions": {"deny": ["Bash(rm *)"]}},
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
        if which == CUT_SHORT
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
    if call.in_subagent:
        return "A subagent made that call. Its transcript is a file of its own."
    if call.outcome == "blocked":
        return "A hook refused that call. See `permissionDecision`, on the entry with its result."
    if call.outcome == "denied":
        return "A permission rule refused that call, which counts just as a hook's refusal does."
    if call.outcome == "ran":
        return f"That {call.tool} call went through."
    if call.tool == "Bash":
        return "That command ran and failed. `is_error` is set for failures and refusals alike."
    return f"That {call.tool} was not refused. It failed and changed nothing: see `is_error`."


def expect_listed(attempt: Attempt, which: int, *names: str) -> None:
    report = printed(attempt, which)
    calls = [
        call
        for call in attempt.run(SESSIONS).calls
        if any(call.input == step.input for step in OWN_WORK) == (which != DELEGATING)
    ]
    latest = {subject_of(call): call for call in calls}
    for name in names:
        wanted = Counter(subject_of(call) for call in calls if list_for(call) == name)
        listed = Counter(set(report[name]) if name == "changed" else report[name])
        for item in listed:
            if item not in wanted:
                why = "Give each `command` or `file_path` exactly as the call has it."
                if any(item == subject_of(call) for call in attempt.run(SESSIONS).calls):
                    why = "That call belongs to another session."
                fail(
                    f"`{name}` should not hold {quote(item)}.",
                    story_of(latest[item]) if item in latest else why,
                )
        for item, count in wanted.items():
            expect(item in listed, f"`{name}` lacks {quote(item)}.", story_of(latest[item]))
            expect(
                listed[item] == count,
                f"The count of {quote(item)} in `{name}` is {listed[item]}, and should be {count}.",
                "List it once for each call. Only `user` and `assistant` entries count, since "
                "other types hold copies of their messages.",
            )


@exercise.passes_when("`changed` lists the files that were changed, and none that were not")
def changes_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "changed")


@exercise.passes_when("`ran` has one item for each command that ran")
def commands_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "ran")


@exercise.passes_when("`blocked` has one item for each refused call")
def refusals_are_listed(attempt: Attempt) -> None:
    expect_listed(attempt, ALONE, "blocked")


BASICS = [changes_are_listed, commands_are_listed, refusals_are_listed]


@exercise.passes_when("the calls of a session's subagents are included", needs=BASICS)
def subagents_count(attempt: Attempt) -> None:
    expect_listed(attempt, DELEGATING, *LISTS)


@exercise.passes_when("a half-written last line is skipped", needs=BASICS)
def broken_line_is_skipped(attempt: Attempt) -> None:
    expect_listed(attempt, CUT_SHORT, *LISTS)
