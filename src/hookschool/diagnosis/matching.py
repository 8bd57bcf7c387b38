"""The second boundary: why did no handler start for this event?

Claude Code has already shown that none did. This only looks for the likeliest reason.
"""

import re
from collections.abc import Iterator

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.project import Handler, Project
from hookschool.harness import Run
from hookschool.harness.events import TOOL_EVENTS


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


def match_faults(project: Project, run: Run, event: str, subject: str) -> Iterator[Finding]:
    handlers = [handler for handler in project.handlers if handler.event == event]
    matching = [handler for handler in handlers if covers(handler.matcher, subject)]
    for handler in matching:
        if "if" in handler.config:
            yield _filtered_out(handler)
    if not matching:
        yield from _on_another_event(project, run, event, subject)
        # The layer nearest the project is the likeliest to be the one meant.
        yield from (_matcher_missed(handler, subject) for handler in reversed(handlers))
    if not handlers:
        yield _unregistered(project, event)


def _filtered_out(handler: Handler) -> Finding:
    rule = quote(handler.config["if"])
    if handler.event in TOOL_EVENTS:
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
    elif any(subject.startswith(name) for name in _names_in(matcher) or ()):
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


def _on_another_event(project: Project, run: Run, event: str, subject: str) -> Iterator[Finding]:
    for handler in project.handlers:
        related = (handler.event in TOOL_EVENTS) == (event in TOOL_EVENTS)
        if handler.event == event or not related or not covers(handler.matcher, subject):
            continue
        too_late = event == "PreToolUse" and handler.event.startswith("PostToolUse")
        refused = any(hook.exit_code == 2 or hook.answer for hook in run.hooks_on(handler.event))
        if too_late and refused:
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
