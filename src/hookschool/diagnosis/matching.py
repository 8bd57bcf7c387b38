"""The second boundary: why did no handler start for this event?

Claude Code has already shown that none did. This only looks for the likeliest reason.
"""

import re
from collections.abc import Iterator, Sequence

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.project import Handler, Project
from hookschool.diagnosis.scripts import source_of
from hookschool.harness import HookRun
from hookschool.harness.events import TOOL_EVENTS
from hookschool.harness.scenario import EVERYDAY_TOOLS

_TOOLS = (*EVERYDAY_TOOLS, "Glob", "Grep", "WebFetch", "WebSearch")
_VALUES = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
_REFUSES = re.compile(r"(?i)exit\W{0,2}2\b|return 2\b|[\"'](deny|block)\\?[\"']")


def _names_in(matcher: str) -> list[str] | None:
    """A matcher's exact names, or None if it is a regular expression."""
    return (
        re.split(r"\s*[|,]\s*", matcher.strip()) if re.fullmatch(r"[\w\- ,|]+", matcher) else None
    )


def covers(matcher: str, subject: str) -> bool:
    if matcher in ("", "*") or not subject:
        return True
    if (names := _names_in(matcher)) is not None:
        return subject in names
    try:
        return re.search(matcher, subject) is not None
    except re.error:
        return False


def match_faults(
    project: Project, event: str, subject: str, fired: Sequence[HookRun] = ()
) -> Iterator[Finding]:
    handlers = [handler for handler in project.handlers if handler.event == event]
    if fired:
        # If what fired could have refused, it is the guard. If not, look among the others.
        if any(_can_refuse(project, project.handler_of(hook)) for hook in fired):
            return
        handlers = [handler for handler in handlers if _can_refuse(project, handler)]
        if not handlers:
            yield from (f for f in _on_another_event(project, event, subject) if "undo" in f.fix)
            return
    matching = [handler for handler in handlers if covers(handler.matcher, subject)]
    for handler in matching:
        if "if" in handler.config:
            yield _filtered_out(handler)
    if not matching:
        yield from _on_another_event(project, event, subject)
        # The layer nearest the project is the likeliest to be the one meant.
        yield from (_matcher_missed(handler, subject) for handler in reversed(handlers))
    if not handlers:
        yield _unregistered(project, event)


def dead_matchers(project: Project) -> Iterator[Finding]:
    """Matchers and `if` rules that nothing could ever fit."""
    for handler in project.handlers:
        if "if" in handler.group:
            problem = "`if` is on the matcher group, where it is ignored."
            fix = "Put it in the handler, beside `command`."
            yield Finding("match", "`if` in the wrong place", handler.place("if"), problem, fix)
        if "if" in handler.config and not (handler.event in TOOL_EVENTS and _is_a_rule(handler)):
            yield _filtered_out(handler)
        if handler.event not in TOOL_EVENTS:
            values = _VALUES.get(handler.event, ("",))
            if not any(covers(handler.matcher, value) for value in values):
                yield _matcher_missed(handler, values[0])
        elif rule := re.match(r"([A-Z]\w+)\((?![|?)])[^)]*[\w:/ ][^)]*\)(\||$)", handler.matcher):
            if rule[1] in _TOOLS and not any(covers(handler.matcher, tool) for tool in _TOOLS):
                yield _matcher_missed(handler, rule[1])
        elif re.search(r"^\*.|\|\*|^\s*tool\s*==", handler.matcher):
            problem = f"The matcher {quote(handler.matcher)} can match no tool's name."
            fix = "It is a list of names or a regular expression. Test arguments with `if`."
            yield Finding("match", "matcher never fired", handler.place("matcher"), problem, fix)
        for name in (_names_in(handler.matcher) or ()) if handler.event in TOOL_EVENTS else ():
            meant = [tool for tool in _TOOLS if tool.lower() == name.lower()]
            if re.fullmatch(r"mcp__(?!.*__).+", name):
                yield _matcher_missed(handler, f"{name}__some_tool")
            elif " " in name:
                yield _matcher_missed(handler, name.split()[0])
            elif meant and not covers(handler.matcher, meant[0]):
                yield _matcher_missed(handler, meant[0])


def _can_refuse(project: Project, handler: Handler | None) -> bool:
    if handler is None or handler.config.get("type") != "command":
        return True
    return _REFUSES.search(source_of(project, handler)[1]) is not None


def _is_a_rule(handler: Handler) -> bool:
    rule = str(handler.config["if"]).strip()
    return re.fullmatch(r"(?s)([A-Z]\w*|mcp__[\w*-]+)(\(.*\))?|\*?", rule) is not None


def _filtered_out(handler: Handler) -> Finding:
    rule = quote(handler.config["if"])
    if handler.event in TOOL_EVENTS and not _is_a_rule(handler):
        problem = f"The `if` value {rule} is not a permission rule, so nothing matches it."
        fix = "A rule is `Tool(pattern)`, such as `Bash(npm *)`."
    elif handler.event in TOOL_EVENTS and re.search(r" \.\*|[(]\^|\\[sbw]", rule):
        problem = f"The `if` rule {rule} does not match this call."
        fix = "A rule is not a regular expression. Its only wildcard is `*`."
    elif handler.event in TOOL_EVENTS:
        problem = f"The matcher fits, but the `if` rule {rule} does not match this call."
        fix = "A rule matches a command from its start. Widen it, or let the script decide."
    else:
        problem = f"`if` works on tool events only, so on `{handler.event}` the hook never runs."
        fix = "Remove it."
    return Finding("match", "`if` rule does not match", handler.place("if"), problem, fix)


def _matcher_missed(handler: Handler, subject: str) -> Finding:
    matcher = handler.matcher
    seen = "the tool's name" if handler.event in TOOL_EVENTS else "this value"
    if covers(matcher.lower(), subject.lower()):
        fix = "Matchers are case-sensitive."
    elif re.match(r"\w+\(.*\)$", matcher):
        fix = "That is a permission rule. It belongs in the handler's `if` field, not in a matcher."
    elif any(" " in name for name in _names_in(matcher) or ()) and subject in matcher:
        fix = "Separate names with `|` or `,`. A space does not separate them."
    elif any(subject.startswith(f"{name}__") for name in _names_in(matcher) or ()):
        fix = "A plain name has to be the whole name. For all of a server's tools, add `__.*`."
    elif (
        any(subject.startswith(name) for name in _names_in(matcher) or ())
        and handler.event in TOOL_EVENTS
    ):
        fix = "A plain name has to be the whole name. End it with `.*` to match a prefix."
    elif handler.event in TOOL_EVENTS:
        fix = "It never sees the command or the file, so name every tool that the hook is for."
    else:
        fix = "Name that value, or leave the matcher out."
    problem = (
        f"Your hook never fired. Its matcher is {quote(matcher)}, "
        f"and a matcher is tested against {seen}: {quote(subject)}."
    )
    return Finding("match", "matcher never fired", handler.place("matcher"), problem, fix)


def _on_another_event(project: Project, event: str, subject: str) -> Iterator[Finding]:
    for handler in project.handlers:
        related = (handler.event in TOOL_EVENTS) == (event in TOOL_EVENTS)
        if handler.event == event or not related or not covers(handler.matcher, subject):
            continue
        too_late = event == "PreToolUse" and handler.event.startswith("PostToolUse")
        if too_late and _can_refuse(project, handler):
            problem = f"Your hook is on `{handler.event}`, which fires after the tool has run."
            fix = "It can complain but not undo. Use the event that fires before the call."
        elif any(other.event == event for other in project.handlers):
            continue
        else:
            problem = f"There is a hook on `{handler.event}`, but none on `{event}`."
            fix = "Each event has its own list of hooks."
        place = Place(handler.file, handler.event_line)
        yield Finding("match", "hook on the wrong event", place, problem, fix)


def _unregistered(project: Project, event: str) -> Finding:
    commands = " ".join(handler.command for handler in project.handlers)
    scripts = [name for name in project.files if name.startswith(".claude/hooks/")]
    idle = [name for name in scripts if name.rpartition("/")[2] not in commands]
    problem = f"No settings file has a `{event}` hook."
    if idle:
        problem += f" Claude Code does not discover scripts, so {quote(idle[0])} is never started."
    fix = "A hook runs only when a settings file names it."
    return Finding("settings", "hook not registered", Place(".claude/settings.json"), problem, fix)
