"""For `mend_it`: the faults that people really make, as edits of a working recipe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from recipe_jobs import SETTINGS, Job

from hookschool.grading import File

Project = dict[str, str | File]
Edit = Callable[[Job, Project], None]
Boundary = Literal["settings", "match", "execution", "output"]

GUARDS = ("no-force-push", "protected-paths")
LOCAL = ".claude/settings.local.json"


@dataclass(frozen=True)
class Fault:
    boundary: Boundary
    lead: str  # for the last hint: where to look, and not what is there
    cause: str  # for the solution
    edits: Sequence[Edit]
    recipes: Sequence[str] = ()  # those that it fits, if not all
    lesson: str = field(kw_only=True)  # that teaches what it takes to find it


def _swap(files: Project, name: str, old: str, new: str, count: int = -1) -> None:
    text = files[name]
    if not isinstance(text, str) or old not in text:
        raise LookupError(f"the recipe's {name} no longer holds {old!r}")
    files[name] = text.replace(old, new, count)


def in_settings(old: str, new: str, count: int = -1) -> Edit:
    return lambda job, files: _swap(files, SETTINGS, old, new, count)


def in_script(old: str, new: str) -> Edit:
    return lambda job, files: _swap(files, job.script, old, new)


def answering(*lines: str) -> Edit:
    """A guard that ends with these lines, in place of its message and its exit 2."""
    indent = "\n        "
    return in_script(f"print(reason, file=sys.stderr){indent}sys.exit(2)", indent.join(lines))


def denial(**changed: str | None) -> Sequence[str]:
    usual = {
        "hookEventName": '"PreToolUse"',
        "permissionDecision": '"deny"',
        "permissionDecisionReason": "reason",
    }
    fields = (f'    "{key}": {value},' for key, value in (usual | changed).items() if value)
    return ["answer = {", *fields, "}"]


def _own_file(job: Job, files: Project) -> None:
    files[".claude/hooks.json"] = files[SETTINGS]
    files[SETTINGS] = '{\n  "permissions": {\n    "allow": ["Bash(git status)"]\n  }\n}\n'


def _switched_off(job: Job, files: Project) -> None:
    files[LOCAL] = '{\n  "disableAllHooks": true,\n  "spinnerTipsEnabled": false\n}\n'


def _small_letter(job: Job, files: Project) -> None:
    for event in job.events:
        _swap(files, SETTINGS, f'"{event}"', f'"{event[0].lower()}{event[1:]}"')


def _other_name(job: Job, files: Project) -> None:
    _swap(files, SETTINGS, job.script, job.script.replace("_", "-"))


def _no_run_bit(job: Job, files: Project) -> None:
    files[job.script] = File(str(files[job.script]).encode())


def _windows_endings(job: Job, files: Project) -> None:
    _swap(files, job.script, "\n", "\r\n")


def _twice(job: Job, files: Project) -> None:
    files[LOCAL] = files[SETTINGS]
    _swap(files, LOCAL, "$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}")


_PROJECT = r"\"$CLAUDE_PROJECT_DIR\""
_DIRECTLY = in_settings("python3 ", "")
_PRINT = 'print(json.dumps({"hookSpecificOutput": answer}))'
_READ_STDERR = "Read the hook's stderr in the timeline, to the letter."
_COMPARE_JSON = "Compare what the hook prints with the output that its event accepts, key by key."

# With one of these, the script never gets going.
WIRING = {
    "own_file": Fault(
        "settings",
        "Which files does Claude Code read a project's hooks from?",
        "The hook was registered in `.claude/hooks.json`, which Claude Code does not read.",
        [_own_file],
        lesson="01_what_a_hook_is",
    ),
    "trailing_comma": Fault(
        "settings",
        "Would a strict JSON parser take the settings?",
        "A trailing comma made the settings invalid, so the whole file was dropped.",
        [in_settings("\n  }\n}", "\n  },\n}")],
        lesson="01_what_a_hook_is",
    ),
    "small_letter": Fault(
        "settings",
        "Compare each key of the settings with the reference, letter by letter.",
        "An event's name began with a small letter, so it named no event.",
        [_small_letter],
        lesson="01_what_a_hook_is",
    ),
    "switched_off": Fault(
        "settings",
        "More than one settings file has a say.",
        "`disableAllHooks` in the local settings switched every hook off.",
        [_switched_off],
        lesson="04_precedence",
    ),
    "too_late": Fault(
        "match",
        "In the timeline, which comes first: the tool or the hook?",
        "The guard was on `PostToolUse`, when the tool has already run.",
        [in_settings("PreToolUse", "PostToolUse")],
        GUARDS,
        lesson="03_blocking",
    ),
    "rule_as_matcher": Fault(
        "match",
        "What is a matcher compared with?",
        "The matcher held a permission rule, but it is compared with the tool's name alone.",
        [in_settings('"Bash"', '"Bash(git *)"')],
        ["no-force-push"],
        lesson="06_matchers",
    ),
    "tools_in_small_letters": Fault(
        "match",
        "Compare the matcher with the tools' names in the timeline.",
        "The matcher spelt the tools in small letters, and letter case counts.",
        [in_settings("Read|Grep|Write|Edit|NotebookEdit", "read|grep|write|edit")],
        ["protected-paths"],
        lesson="06_matchers",
    ),
    "other_name": Fault(
        "execution",
        _READ_STDERR,
        "The settings spelt the script's name with a hyphen, so Python could not open it.",
        [_other_name],
        lesson="01_what_a_hook_is",
    ),
    "no_run_bit": Fault(
        "execution",
        "What does `ls -l` say about the script?",
        "The script was started directly, and had no run bit.",
        [_DIRECTLY, _no_run_bit],
        lesson="02_logging",
    ),
    "windows_endings": Fault(
        "execution",
        "`cat -v` shows what an editor hides in the script.",
        "Windows line endings put a carriage return into the name on the `#!` line.",
        [_DIRECTLY, _windows_endings],
        lesson="09_debugging",
    ),
    "plugin_root": Fault(
        "execution",
        "Which variables does a project's hook get?",
        "The command used `CLAUDE_PLUGIN_ROOT`, which only a plugin's hooks have.",
        [in_settings("$CLAUDE_PROJECT_DIR", "$CLAUDE_PLUGIN_ROOT")],
        lesson="11_handlers",
    ),
    "single_quotes": Fault(
        "execution",
        _READ_STDERR,
        "Single quotes kept the shell from filling in `$CLAUDE_PROJECT_DIR`.",
        [in_settings(_PROJECT, "'$CLAUDE_PROJECT_DIR'")],
        lesson="01_what_a_hook_is",
    ),
}

# Each shows plainly once the script runs, and comes with a fault of the wiring.
PLAIN = {
    "or_true": Fault(
        "output",
        "Is the script's exit code the one that Claude Code gets?",
        "`|| true` at the end of the command turned exit 2 into exit 0.",
        [in_settings("|| exit 2", "|| true")],
        GUARDS,
        lesson="03_blocking",
    ),
    "exit_1": Fault(
        "output",
        "Which exit codes block?",
        "The guard exited 1, and only 2 blocks.",
        [in_settings(" || exit 2", ""), in_script("sys.exit(2)", "sys.exit(1)")],
        GUARDS,
        lesson="03_blocking",
    ),
    "reason_on_stdout": Fault(
        "output",
        "Which stream does the model get to read?",
        "The reason went to stdout, and on exit 2 the model reads stderr.",
        [in_script("print(reason, file=sys.stderr)", "print(reason)")],
        GUARDS,
        lesson="03_blocking",
    ),
    "briefing_on_stderr": Fault(
        "output",
        "Which stream does the model get to read?",
        "The briefing went to stderr, and at a session's start the model reads stdout.",
        [in_script("sys.stdout", "sys.stderr")],
        ["session-context"],
        lesson="08_lifecycle",
    ),
    "briefing_for_the_user": Fault(
        "output",
        "Who gets to see the text that the hook returns?",
        "The briefing was a `systemMessage`, which only the user sees.",
        [
            in_script("import os\n", "import json\nimport os\n"),
            in_script("sys.stdout.buffer.write(", 'json.dump({"systemMessage": '),
            in_script("*notes()]).encode())", "*notes()])}, sys.stdout)"),
        ],
        ["session-context"],
        lesson="08_lifecycle",
    ),
    "overwrites": Fault(
        "output",
        "What becomes of the lines that the log already has?",
        "The log was opened for writing, so each line replaced all before it.",
        [in_script('log.open("a"', 'log.open("w"')],
        ["audit-log"],
        lesson="02_logging",
    ),
    "one_long_line": Fault(
        "output",
        "Look at the log itself. Where does one entry end?",
        "No newline followed an entry, so the log was one line that is not JSON.",
        [in_script(r'json.dumps(entry) + "\n"', "json.dumps(entry)")],
        ["audit-log"],
        lesson="02_logging",
    ),
    "continue_false": Fault(
        "output",
        _COMPARE_JSON,
        "`continue: false` ends the run. It takes `decision: block` to send the model back.",
        [in_script('"decision": "block", "reason"', '"continue": False, "stopReason"')],
        ["test-gate"],
        lesson="08_lifecycle",
    ),
    "never_gives_up": Fault(
        "output",
        "How does the hook know which round this is?",
        "The rounds were never counted, so the gate never gave up.",
        [in_script('rounds=state["rounds"] + 1, ', "")],
        ["test-gate"],
        lesson="08_lifecycle",
    ),
}

# With one of these, the hook seems to work. It is the only fault.
SUBTLE = {
    "relative_path": Fault(
        "execution",
        "It works at first. What has changed by the time it stops working?",
        "The script's path was relative, and a hook starts in the agent's current folder.",
        [in_settings(f"{_PROJECT}/", "")],
        [*GUARDS, "audit-log"],
        lesson="01_what_a_hook_is",
    ),
    "narrow_if": Fault(
        "match",
        "For which calls does the hook start, and for which not?",
        "The `if` rule named one subcommand, so the guard never saw the others.",
        [in_settings('"timeout"', '"if": "Bash(git push *)",\n            "timeout"')],
        ["no-force-push"],
        lesson="06_matchers",
    ),
    "misses_edit": Fault(
        "match",
        "For which calls does the hook start, and for which not?",
        "The matcher named `MultiEdit` in place of `Edit`.",
        [in_settings("|Edit|", "|MultiEdit|")],
        ["protected-paths"],
        lesson="06_matchers",
    ),
    "no_event_name": Fault(
        "output",
        _COMPARE_JSON,
        "`hookSpecificOutput` had no `hookEventName`, so the whole answer was rejected.",
        [answering(*denial(hookEventName=None), _PRINT)],
        GUARDS,
        lesson="07_output_contract",
    ),
    "decision_at_the_top": Fault(
        "output",
        _COMPARE_JSON,
        "The decision was not inside `hookSpecificOutput`.",
        [answering(*denial(), "print(json.dumps(answer))")],
        GUARDS,
        lesson="07_output_contract",
    ),
    "block_for_deny": Fault(
        "output",
        "Which values may each key of the hook's answer have?",
        "`permissionDecision` was `block`, and the word that it takes is `deny`.",
        [answering(*denial(permissionDecision='"block"'), _PRINT)],
        GUARDS,
        lesson="07_output_contract",
    ),
    "text_before_json": Fault(
        "output",
        "Read all of the hook's stdout, as a JSON parser would.",
        "A line of text came before the JSON, so stdout was not read as an answer.",
        [answering('print("Checked.")', *denial(), _PRINT)],
        GUARDS,
        lesson="07_output_contract",
    ),
    "startup_only": Fault(
        "match",
        "What is this event's matcher compared with?",
        "The matcher `startup` left out the session that `/clear` begins.",
        [in_settings("      {\n", '      {\n        "matcher": "startup",\n', 1)],
        ["session-context"],
        lesson="08_lifecycle",
    ),
    "context_at_the_top": Fault(
        "output",
        _COMPARE_JSON,
        "`additionalContext` was not inside `hookSpecificOutput`.",
        [
            in_script("import os\n", "import json\nimport os\n"),
            in_script("sys.stdout.buffer.write(", 'json.dump({"additionalContext": '),
            in_script("*notes()]).encode())", "*notes()])}, sys.stdout)"),
        ],
        ["session-context"],
        lesson="08_lifecycle",
    ),
    "misses_failures": Fault(
        "match",
        "Which event fires when a command fails?",
        "The third hook was on `StopFailure`. A failed tool call is `PostToolUseFailure`.",
        [in_settings("PostToolUseFailure", "StopFailure")],
        ["audit-log"],
        lesson="02_logging",
    ),
    "registered_twice": Fault(
        "settings",
        "How many hooks start for one event?",
        "The local settings had the hook again. Only commands that are spelt alike are merged.",
        [_twice],
        ["audit-log"],
        lesson="04_precedence",
    ),
    "relative_log": Fault(
        "output",
        "It works at first. Where do the later lines go?",
        "The log's path was relative, and a hook starts in the agent's current folder.",
        [in_script('Path(os.environ["CLAUDE_PROJECT_DIR"], LOG)', "Path(LOG)")],
        ["audit-log"],
        lesson="01_what_a_hook_is",
    ),
    "deny_for_block": Fault(
        "output",
        "Which values may each key of the hook's answer have?",
        "`decision` was `deny`, and the word that it takes is `block`.",
        [in_script('"decision": "block"', '"decision": "deny"')],
        ["test-gate"],
        lesson="08_lifecycle",
    ),
    "output_for_the_user": Fault(
        "output",
        "Who gets to see each part of the hook's answer?",
        "The check's output was a `systemMessage`, which only the user sees.",
        [in_script('"reason": f"', '"reason": "Not yet.", "systemMessage": f"')],
        ["test-gate"],
        lesson="08_lifecycle",
    ),
    "only_once": Fault(
        "output",
        "What is different about the payload of the second stop?",
        "The gate gave way whenever `stop_hook_active` was set, which is from the second stop on.",
        [in_script("    if answer:\n", '    if answer and not payload.get("stop_hook_active"):\n')],
        ["test-gate"],
        lesson="08_lifecycle",
    ),
}
