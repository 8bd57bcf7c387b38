"""Ways to look for the payload, or for a part of it, where it is not."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from hookschool.diagnosis.rule import HEALTH, SURVEY, Example, Fault, Stage, handler_rule, hook_rule
from hookschool.diagnosis.scene import Fired, Listed
from hookschool.harness import Say, subagent
from hookschool.knowledge.events import COMMON_FIELDS, EVENTS, facts_of
from hookschool.project import Place, quote, source_of
from hookschool.project.matching import names_in
from hookschool.project.reads import Read, reads_in, unanswered, value_at
from hookschool.project.shell import Command
from hookschool.project.variables import unset_in, where_set

_NO_JSON = "JSONDecodeError"
_NO_VALUE = "KeyError|NoneType|undefined|unbound variable|parameter not set"
# Names that people give to what the payload holds.
_OF_THE_PAYLOAD = re.compile(
    r"(CLAUDE_)?(TOOL_(INPUT|NAME|ARGS|COMMAND|OUTPUT|RESULT|RESPONSE|PARAM)\w*|FILE_PATHS)"
    r"|CLAUDE_(FILE(_PATH)?|(USER_)?PROMPT|COMMAND|SESSION_ID|NOTIFICATION\w*|TRANSCRIPT\w*"
    r"|HOOK_(EVENT|INPUT|TYPE)\w*|EVENT\w*|MODEL|AGENT_\w+)"
)
_PYTHON_READ = re.compile(r"json\.load\(sys\.stdin\)|sys\.stdin\.read\(\)")
# The model gives these only when it wants to.
_OPTIONAL = ("timeout", "description", "run_in_background", "replace_all", "offset", "limit")
_PYTHON = "#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\n"


@handler_rule(
    "payload read from a variable",
    "logic",
    Stage.SUSPECT,
    Example('test "$TOOL_INPUT"'),
    also=(*HEALTH, *SURVEY),
    shows_as=f"{_NO_JSON}|{_NO_VALUE}",
)
def payload_in_a_variable(listed: Listed) -> Iterator[Fault]:
    names = [name for name in _unset(listed) if _OF_THE_PAYLOAD.fullmatch(name)]
    if names and listed.may_miss_the_payload:
        problem = f"The hook reads the variable `{names[0]}`, which Claude Code never sets."
        yield Fault(_place_of(listed, names[0]), problem, "The event arrives as JSON on stdin.")


def _unset(listed: Listed) -> Iterator[str]:
    return unset_in(listed.project, listed.handler, f"{listed.handler.command}\n{listed.code}")


def _place_of(listed: Listed, name: str) -> Place:
    return listed.handler.place() if name in listed.handler.command else listed.place(name)


@handler_rule(
    "stdin read twice",
    "logic",
    Stage.SUSPECT,
    Example('a=$(cat); b=$(cat); [ -z "$b" ] || exit 2'),
    also=HEALTH,
    shows_as=f"{_NO_JSON}|{_NO_VALUE}",
)
def stdin_read_twice(listed: Listed) -> Iterator[Fault]:
    lines = [command.line for command in listed.commands if _takes_stdin(command)]
    if re.search(r"(?m)^(import|from) \w", listed.code) and "$(" not in listed.code:
        reads = _PYTHON_READ.finditer(listed.code)
        lines = [listed.code.count("\n", 0, read.start()) + 1 for read in reads]
    if len(lines) > 1 and listed.may_miss_the_payload:
        problem = "The hook seems to read stdin twice, and a second read gets nothing."
        yield Fault(listed.line(lines[1]), problem, "Read it once into a variable.")


def _takes_stdin(command: Command) -> bool:
    """Whether it is a substitution that is fed nothing, so that it reads the hook's own stdin."""
    is_fed = command.fed_by or any(operator.startswith("<") for operator, _ in command.redirects)
    if is_fed or not command.is_captured:
        return False
    match command.words:
        case ["cat"] | ["cat", "-"]:
            return True
        case ["jq", *flags, _]:
            return all(re.fullmatch("-[rce]+", flag) for flag in flags)
        case ["python" | "python3", "-c", program]:
            return "sys.stdin" in program
    return False


@handler_rule(
    "stdin is taken",
    "logic",
    Stage.SUSPECT,
    Example("python3 <<END\nimport json, sys\njson.load(sys.stdin)\nEND"),
    also=SURVEY,
    shows_as=_NO_JSON,
)
def stdin_is_taken(listed: Listed) -> Iterator[Fault]:
    for command in listed.commands if _PYTHON_READ.search(listed.code) else ():
        is_bare = re.fullmatch("python3?( -)?", " ".join(command.words))
        if is_bare and any(operator in ("<<", "<<-") for operator, _ in command.redirects):
            yield Fault(
                listed.line(command.line),
                "Python reads its program from stdin here, so `sys.stdin` has no payload in it.",
                "Put the program in a file, or after `-c`.",
            )


@hook_rule(
    "wrong payload field",
    "logic",
    Stage.SUSPECT,
    Example("grep -c '\"tool_result\"'; true", event="PostToolUse", wanted="work"),
    also=HEALTH,
    shows_as=_NO_VALUE,
)
def tool_result(fired: Fired) -> Iterator[Fault]:
    wrong_field = r"[\"'.]tool_result\b"
    overlooked = "tool_response" in fired.hook.payload and "tool_response" not in fired.code
    if overlooked and re.search(wrong_field, fired.code):
        problem = "The hook looks for `tool_result`, and the payload has no such field."
        yield Fault(fired.place(wrong_field), problem, "It is `tool_response`.")


@handler_rule(
    "wrong payload field",
    "logic",
    Stage.SUSPECT,
    Example(script=f"{_PYTHON}event.get('tool_name')", event="Stop"),
    only=SURVEY,
)
def field_of_another_event(listed: Listed) -> Iterator[Fault]:
    """Or a near miss of one of its own."""
    known = [facts_of(event).fields for event in _events_of(listed)]
    if None in known or re.search("hook_event_name|hookEventName.*==", listed.code):
        return
    own = sorted({field for fields in known for field in fields or ()})
    elsewhere = {field for event in EVENTS for field in facts_of(event).fields or ()}
    sample = dict.fromkeys([*own, *COMMON_FIELDS])
    for read, _ in unanswered(reads_in(listed.code), sample):
        if read.path[0] in elsewhere or get_close_matches(read.path[0], sample, cutoff=0.7):
            yield _no_such_field(listed, read, 0, own)
            return


@hook_rule(
    "wrong payload field",
    "logic",
    Stage.SUSPECT,
    Example(script=f"{_PYTHON}if event['tool_input'].get('cmd'):\n    sys.exit(2)"),
    shows_as=_NO_VALUE,
)
def field_is_not_in_the_payload(fired: Fired) -> Iterator[Fault]:
    payload, reads = fired.hook.payload, reads_in(fired.code)
    own = (field for event in _events_of(fired) for field in facts_of(event).fields or ())
    at_times = {*COMMON_FIELDS, *own}
    for read, depth in unanswered(reads, payload) if payload else ():
        if depth == 0 and read.path[0] in at_times:
            continue
        if depth and (read.path[depth] in _OPTIONAL or _is_for_another_tool(fired, reads)):
            continue
        holder = value_at(payload, read.path[:depth])
        there = [key for key in holder if depth or key not in COMMON_FIELDS]
        yield _no_such_field(fired, read, depth, there)
        return


def _events_of(listed: Listed) -> set[str]:
    """All that its script is registered on."""
    project = listed.project
    script = source_of(project, listed.handler)
    return {each.event for each in project.handlers if source_of(project, each) == script}


def _is_for_another_tool(fired: Fired, reads: list[Read]) -> bool:
    """A script for several tools looks for the input of each."""
    given = fired.hook.payload.get("tool_input")
    inputs = {read.path[1] for read in reads if read.path[0] == "tool_input" and read.path[1:]}
    finds_some = isinstance(given, dict) and bool(inputs & given.keys())
    return finds_some and len(inputs) > 1 and len(names_in(fired.handler.matcher)) != 1


def _no_such_field(listed: Listed, read: Read, depth: int, there: list[str]) -> Fault:
    wanted, event = ".".join(read.path[: depth + 1]), listed.handler.event
    # What lies inside `tool_input` or `tool_response` depends on the tool, not on the event.
    is_the_tools = depth > 0 and read.path[0] in ("tool_input", "tool_response")
    payload = "this call's payload" if is_the_tools else f"a `{event}` payload"
    problem = f"The hook looks for `{wanted}`, and {payload} has no such field."
    holder = f"`{'.'.join(read.path[:depth])}` has" if depth else "This event's own fields are"
    fix = (
        f"{holder} {', '.join(map(quote, there))}." if there else "This event has none of its own."
    )
    if event == "PostToolUse" and re.search(r"(?i)exit_?code|error|success", wanted):
        fix += " A call that fails fires `PostToolUseFailure` instead."
    return Fault(listed.line(read.line), problem, fix)


@handler_rule(
    "variable is not set",
    "logic",
    Stage.SUSPECT,
    Example('[ -z "$CLAUDE_ENV_FILE" ] || exit 2'),
    shows_as=_NO_VALUE,
)
def other_variable(listed: Listed) -> Iterator[Fault]:
    """Any of Claude Code's that it reads in vain. That may be meant, so it takes a failure."""
    for name in _unset(listed) if listed.may_miss_the_payload else ():
        if name.startswith("CLAUDE_") and not _OF_THE_PAYLOAD.fullmatch(name):
            fix = "Set it under `env` in the settings, or do without it."
            if name == "CLAUDE_ENV_FILE":
                fix = "Write to it from a `SessionStart` hook."
            problem = f"The hook reads `${name}`, which is {where_set(name)}."
            yield Fault(_place_of(listed, name), problem, fix)


@handler_rule(
    "wrong transcript",
    "logic",
    Stage.SUSPECT,
    Example(
        "grep -o '\"transcript_path[^,]*' > whose.log",
        event="SubagentStop",
        call=subagent("Look around.", Say("Nothing there.")),
        wanted="file",
        about="whose.log",
    ),
)
def main_agents_transcript(listed: Listed) -> Iterator[Fault]:
    is_read = "transcript_path" in listed.code and "agent_transcript" not in listed.code
    if is_read and listed.handler.event == "SubagentStop":
        problem = "On `SubagentStop`, `transcript_path` is the transcript of the main agent."
        fix = "The subagent's own is in `agent_transcript_path`."
        yield Fault(listed.place("transcript_path"), problem, fix)


@handler_rule(
    "transcript lags", "logic", Stage.SUSPECT, Example("grep -c transcript_path", event="Stop")
)
def transcript_lags(listed: Listed) -> Iterator[Fault]:
    is_read = "transcript_path" in listed.code and "last_assistant_message" not in listed.code
    if is_read and listed.handler.event == "Stop":
        problem = "The hook reads the transcript, which may not yet hold the end of this turn."
        fix = "The model's last words are in `last_assistant_message`."
        yield Fault(listed.place(r"(?<!agent_)transcript_path"), problem, fix)


@handler_rule(
    "jq without -r",
    "logic",
    Stage.SUSPECT,
    Example('jq() { :; }; tool=$(jq .tool_name); [ "$tool" != Bash ] || exit 2'),
)
def jq_without_r(listed: Listed) -> Iterator[Fault]:
    a_string = r"\.[\w.]*(command|path|prompt|name|source|type)\b[^|]*"
    for command in listed.commands if listed.may_miss_the_payload else ():
        is_kept = command.program == "jq" and command.is_captured and not command.is_piped_on
        if is_kept and re.fullmatch(a_string, "".join(command.words[1:2])):
            problem = "Without `-r`, `jq` prints a string with its quotes, which spoils the value."
            yield Fault(listed.line(command.line), problem, "Use `jq -r`.")
