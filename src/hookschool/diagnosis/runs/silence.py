"""The second boundary: why did no handler start for this event?

Claude Code has already shown that none did. This only looks for the likeliest reason.
"""

import re
from collections.abc import Iterator, Sequence

from hookschool.diagnosis.files.filters import matcher_missed, rule_missed
from hookschool.diagnosis.files.habits import EXITS_2
from hookschool.harness import TOOL_EVENTS, HookRun
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.layout import SHARED
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import source_of

REFUSES = rf"{EXITS_2}|[\"'](deny|block|ask)\\?[\"']"


def match_faults(
    project: Project, event: str, subject: str, fired: Sequence[HookRun] = ()
) -> Iterator[Finding]:
    handlers = [handler for handler in project.handlers if handler.event == event]
    if fired:
        # If what fired could have refused, it is the guard. If not, look among the others.
        if any(can_refuse(project, project.handler_of(hook)) for hook in fired):
            return
        handlers = [handler for handler in handlers if can_refuse(project, handler)]
    matching = [handler for handler in handlers if covers(handler.matcher, subject)]
    for handler in matching:
        if "if" in handler.config:
            yield rule_missed(handler, subject)
    if matching:
        return
    for handler in _on_related_events(project, event, subject):
        after_the_call = event == "PreToolUse" and handler.event.startswith("PostToolUse")
        if after_the_call and can_refuse(project, handler):
            problem = f"Your hook is on `{handler.event}`, which fires after the tool has run."
            fix = "It can complain but not undo. Use the event that fires before the call."
            yield _wrong_event(handler, problem, fix)
        elif not (handlers or fired):
            problem = f"There is a hook on `{handler.event}`, but none on `{event}`."
            yield _wrong_event(handler, problem, "Each event has its own list of hooks.")
    # The layer nearest the project is the likeliest to be the one meant.
    yield from (matcher_missed(handler, subject) for handler in reversed(handlers))
    if not (handlers or fired):
        yield unregistered(project, event)


def can_refuse(project: Project, handler: Handler | None) -> bool:
    if handler is None or handler.config.get("type") != "command":
        return True
    return re.search(REFUSES, source_of(project, handler)[1]) is not None


def _on_related_events(project: Project, event: str, subject: str) -> Iterator[Handler]:
    for handler in project.handlers:
        related = (handler.event in TOOL_EVENTS) == (event in TOOL_EVENTS)
        if related and handler.event != event and covers(handler.matcher, subject):
            yield handler


def _wrong_event(handler: Handler, problem: str, fix: str) -> Finding:
    place = Place(handler.file, handler.event_line)
    return Finding("match", "hook on the wrong event", place, problem, fix)


def unregistered(project: Project, event: str) -> Finding:
    commands = " ".join(handler.command for handler in project.handlers)
    scripts = [name for name in project.files if name.startswith(".claude/hooks/")]
    idle = [name for name in scripts if name.rpartition("/")[2] not in commands]
    problem = f"No settings file has a `{event}` hook."
    if idle:
        problem += f" Claude Code does not discover scripts, so {quote(idle[0])} is never started."
    fix = "A hook runs only when a settings file names it."
    return Finding("settings", "hook not registered", Place(SHARED), problem, fix)
