"""The fields that a script looks for in the payload, against those that are there."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from hookschool.diagnosis.events import COMMON_FIELDS, OWN_FIELDS
from hookschool.harness import HookRun
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.matching import names_in
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, source_of

_STDIN = r"sys\.stdin|readFileSync\((?:0|['\"]/dev/stdin)|stdin\.text\(|process\.stdin"
_KEY = r"""\[\s*\\?["'](\w+)\\?["']\s*\]|\.get\(\s*\\?["'](\w+)\\?["'][^()]*\)"""
_PROPERTY = r"\??\.(?!get\()([a-z]\w*)\b(?!\()"
_JQ = re.compile(
    r"(?:^|(?<=[\n;(&]))(?P<before>[^\n;(&]*?)\bjq(?: +-[a-zA-Z-]+)* +"
    r"(?P<filter>'[^']*'|\"[^\"]*\"|[.\w]+)(?P<after>[^\n|;)&]*)"
)
# Where a jq filter starts afresh from the payload.
_JQ_PATH = re.compile(r"(?:^['\"]?\s*[(\[]?|//\s*|\\\(|[,:]\s*)((?:\.[A-Za-z_]\w*\??)+)")
_MOST_FOLLOWED = 40  # variables that hold a part of the payload
# The model gives these only when it wants to.
_OPTIONAL = ("timeout", "description", "run_in_background", "replace_all", "offset", "limit")


class Read(NamedTuple):
    path: tuple[str, ...]
    line: int


def reads_in(code: str) -> list[Read]:
    """Only what is plainly read from the payload, in Python, JavaScript or jq."""
    found = [*_jq_reads(code), *_object_reads(code)]
    return [Read(path, code.count("\n", 0, at) + 1) for path, at in found if path]


def _jq_reads(code: str) -> Iterator[tuple[tuple[str, ...], int]]:
    saved = (
        "|".join(re.findall(r"\b(\w+)=\"?\$\(\s*(?:cat(?: -)?|< */dev/stdin)[\s)]", code)) or "\0"
    )
    payload = rf"\"?\$\{{?({saved})\}}?\"?"
    for call in _JQ.finditer(code):
        before, after = call["before"], re.sub(r"\d?>+\s*\S*", "", call["after"]).strip()
        if before.rstrip().endswith("|"):
            is_fed = not after and bool(re.search(rf"({payload}|(^|\s)cat)\s*\|\s*$", before))
        else:
            is_fed = not after or bool(re.fullmatch(rf"<<<\s*{payload}", after))
        for path in _JQ_PATH.findall(call["filter"].partition("|")[0]) if is_fed else ():
            yield tuple(re.findall(r"\w+", path)), call.start("filter")


def _object_reads(code: str) -> Iterator[tuple[tuple[str, ...], int]]:
    if not re.search(_STDIN, code):
        return
    raw = re.findall(rf"\b(\w+)\s*=.*(?:{_STDIN})|\b(\w+) \+= (?:chunk|data|[cd])\b", code)
    text = "|".join([_STDIN, *(rf"\b{first or second}\b" for first, second in raw)])
    parsed = (
        rf"(?:json\.loads?|JSON\.parse)\((?=[^\n]{{0,30}}?(?:{text}))(?:[^()\n]|\([^()\n]*\))*\)"
    )
    step = f"{_KEY}|{_PROPERTY}" if "JSON.parse" in code else _KEY
    holders: list[tuple[str, tuple[str, ...]]] = [(parsed, ())]
    named: set[str] = set()
    for holder, start in holders:  # it grows with each variable that is given a part
        chain = rf"(?:\b(?P<name>\w+)\s*=\s*\(?)?(?<![\w.]){holder}(?P<chain>(?:{step})*)"
        for use in re.finditer(chain + r"(?P<rest>\s*=(?!=)|\.\w+\()?", code):
            keys = ("".join(groups) for groups in re.findall(step, use["chain"]))
            path = (*start, *keys)
            if use["chain"] and not (use["rest"] or "").endswith("="):
                yield path, use.start("chain")
            if (
                use["name"]
                and use["name"] not in named
                and not use["rest"]
                and len(named) < _MOST_FOLLOWED
            ):
                named.add(use["name"])
                holders.append((rf"{use['name']}\b", path))


def foreign_fields(project: Project, handler: Handler) -> Iterator[Finding]:
    """What the files alone show: a field of another event, or a near miss of one of its own."""
    code, script = code_of(project, handler), source_of(project, handler)
    events = {each.event for each in project.handlers if source_of(project, each) == script}
    if not events <= OWN_FIELDS.keys() or re.search("hook_event_name|hookEventName.*==", code):
        return
    own = sorted({field for event in events for field in OWN_FIELDS[event]})
    elsewhere = {field for fields in OWN_FIELDS.values() for field in fields}
    sample = dict.fromkeys([*own, *COMMON_FIELDS])
    for read, _ in _unanswered(reads_in(code), sample):
        if read.path[0] in elsewhere or get_close_matches(read.path[0], sample, cutoff=0.7):
            yield _finding(project, handler, read, 0, own)
            return


def missing_fields(project: Project, hook: HookRun) -> Iterator[Finding]:
    """What a real payload shows."""
    handler, payload = project.handler_of(hook), hook.payload
    if handler is None or not payload:
        return
    reads = reads_in(code_of(project, handler))
    script = source_of(project, handler)
    events = {each.event for each in project.handlers if source_of(project, each) == script}
    at_times = {*COMMON_FIELDS, *(field for each in events for field in OWN_FIELDS.get(each, ()))}
    for read, depth in _unanswered(reads, payload):
        holder = _at(payload, read.path[:depth])
        if depth == 0 and read.path[0] in at_times:
            continue
        if depth and (read.path[depth] in _OPTIONAL or _is_for_another_tool(handler, reads, hook)):
            continue
        there = [key for key in holder if depth or key not in COMMON_FIELDS]
        yield _finding(project, handler, read, depth, there)
        return


def _is_for_another_tool(handler: Handler, reads: list[Read], hook: HookRun) -> bool:
    """A script for several tools looks for the input of each."""
    given = hook.payload.get("tool_input")
    inputs = {read.path[1] for read in reads if read.path[0] == "tool_input" and read.path[1:]}
    finds_some = isinstance(given, dict) and bool(inputs & given.keys())
    return finds_some and len(inputs) > 1 and len(names_in(handler.matcher)) != 1


def _unanswered(reads: list[Read], payload: dict[str, Any]) -> Iterator[tuple[Read, int]]:
    """Each with the depth at which it fails, unless its line tries another field that is there."""
    depths = {read: _missing_at(payload, read.path) for read in reads}
    answered = [read for read, depth in depths.items() if depth is None]
    for read, depth in depths.items():
        rivals = (each for each in answered if each.line == read.line)
        if depth is not None and not any(len(each.path) > depth for each in rivals):
            yield read, depth


def _missing_at(payload: Any, path: tuple[str, ...]) -> int | None:
    for depth, key in enumerate(path):
        holder = _at(payload, path[:depth])
        if not isinstance(holder, dict):
            return None
        if key not in holder:
            return depth
    return None


def _at(value: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        value = value[key]
    return value


def _finding(
    project: Project, handler: Handler, read: Read, depth: int, there: list[str]
) -> Finding:
    name = source_of(project, handler)[0]
    wanted = ".".join(read.path[: depth + 1])
    problem = f"The hook looks for `{wanted}`, and a `{handler.event}` payload has no such field."
    holder = f"`{'.'.join(read.path[:depth])}` has" if depth else "This event's own fields are"
    fix = (
        f"{holder} {', '.join(map(quote, there))}." if there else "This event has none of its own."
    )
    if handler.event == "PostToolUse" and re.search(r"(?i)exit_?code|error|success", wanted):
        fix += " A call that fails fires `PostToolUseFailure` instead."
    place = Place(name, read.line) if name else handler.place()
    return Finding("logic", "wrong payload field", place, problem, fix)
