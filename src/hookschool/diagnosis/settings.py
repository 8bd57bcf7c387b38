"""The first boundary: did the settings load?"""

import json
import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.located import Located, parse_located
from hookschool.diagnosis.project import Handler, Project, objects_in
from hookschool.harness.events import EVENTS

_NEEDED_FIELD = {
    "command": "command",
    "http": "url",
    "mcp_tool": "tool",
    "prompt": "prompt",
    "agent": "prompt",
}
_SHAPE = '`"EVENT": [{"matcher": ..., "hooks": [{"type": "command", "command": ...}]}]`'


def settings_faults(project: Project) -> Iterator[Finding]:
    for name in project.settings_names:
        if name in project.settings:
            yield from _shape_faults(name, project.settings[name])
        elif project.files[name].text.strip():
            yield _unparsed(name, project.files[name].data, project.files[name].text)
    for handler in project.handlers:
        yield from _handler_faults(handler)
    yield from _switched_off(project)
    yield from _unread_files(project)


def _unparsed(name: str, data: bytes, text: str) -> Finding:
    line, problem, fix = 1, "is not a JSON object", "It has to start with `{` and end with `}`."
    if b"\0" in data:
        problem, fix = "is not saved as UTF-8", "Save it again as UTF-8."
    else:
        try:
            parse_located(text)
        except RecursionError:
            problem, fix = "is nested too deeply to read", "Look for brackets that never close."
        except json.JSONDecodeError as error:
            line, cause, fix = _syntax_error(error)
            problem = f"is not valid JSON ({cause})"
    problem = f"`{name}` {problem}, so Claude Code skips the whole file and carries on."
    return Finding("settings", "settings file is not valid JSON", Place(name, line), problem, fix)


def _syntax_error(error: json.JSONDecodeError) -> tuple[int, str, str]:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if (before.endswith(",") and after[:1] in ("}", "]")) or re.match(r",\s*[}\]]", after):
        line = before.count("\n") + 1
        return line, "a trailing comma", "JSON allows no comma before a closing `}` or `]`."
    if after.startswith(("//", "/*", "#")):
        return error.lineno, "a comment", "JSON has no comments. Remove it."
    if after.startswith(("'", "“", "”")):
        return error.lineno, "the wrong kind of quote", 'JSON strings take plain `"` quotes.'
    if before.endswith('"') and after.startswith("$"):
        return error.lineno, "a quote inside a string", 'Inside a JSON string, write `\\"`.'
    if error.msg == "Extra data":
        return error.lineno, "text after the closing `}`", "A settings file is one object."
    return error.lineno, error.msg.lower(), "Check the commas, quotes and brackets just before."


def _objects_under(value: Any) -> Iterator[Located]:
    if isinstance(value, Located):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _objects_under(item)


def _misshapen(name: str, line: int, problem: str, fix: str = f"The shape is {_SHAPE}.") -> Finding:
    return Finding("settings", "hook entry has the wrong shape", Place(name, line), problem, fix)


def _shape_faults(name: str, top: Located) -> Iterator[Finding]:
    events = top.get("hooks", Located())
    for holder in (top, *(_objects_under(events) if events else ())):
        for key in holder.repeated:
            if holder is not top or key == "hooks":
                yield Finding(
                    "settings",
                    "key given twice in settings",
                    Place(name, holder.lines[key]),
                    f"{quote(key)} appears twice in one object, and only the last one counts.",
                    "Merge the two into one.",
                )
    for key in top:
        if key in EVENTS or (key != "hooks" and key.lower() in ("hook", "hooks")):
            problem = f"{quote(key)} at the top of the file means nothing to Claude Code."
            yield _misshapen(name, top.lines[key], problem, 'Events go inside `"hooks": {...}`.')
    if not isinstance(events, Located):
        yield _misshapen(name, top.lines["hooks"], "`hooks` has to be an object of event names.")
        return
    for event, groups in events.items():
        line = events.lines[event]
        if event not in EVENTS:
            yield _unknown_event(event, Place(name, line))
        elif not isinstance(groups, list) or len(objects_in(groups)) < len(groups):
            yield _misshapen(name, line, f"`{event}` has to hold a list of matcher groups.")
        for group in objects_in(groups):
            handlers = group.get("hooks")
            if not isinstance(handlers, list) or len(objects_in(handlers)) < len(handlers):
                problem = "This matcher group has no `hooks` list of handlers, so it is skipped."
                yield _misshapen(name, group.line, problem)
            elif not isinstance(group.get("matcher", ""), str):
                problem = "A matcher has to be one string, so this group is skipped."
                yield _misshapen(name, group.lines["matcher"], problem, "Join names with `|`.")


def _unknown_event(event: str, place: Place) -> Finding:
    by_lower_case = {known.lower(): known for known in EVENTS}
    close = get_close_matches(event.lower(), by_lower_case, n=1)
    guess = f"Did you mean `{by_lower_case[close[0]]}`? " if close else ""
    problem = f"{quote(event)} is not an event, so Claude Code drops the hooks under it."
    fix = f"{guess}Event names are case-sensitive."
    return Finding("settings", "misspelt event name", place, problem, fix)


def _handler_faults(handler: Handler) -> Iterator[Finding]:
    config = handler.config
    needed = _NEEDED_FIELD.get(str(config.get("type")))
    timeout = config.get("timeout", 1)
    if needed is None:
        problem = "This handler has no `type` that Claude Code knows, so it is skipped."
        fix = f"The types are {', '.join(map(quote, _NEEDED_FIELD))}."
        yield _misshapen(handler.file, config.lines.get("type", config.line), problem, fix)
    elif not isinstance(config.get(needed), str):
        problem = f"A `{config['type']}` handler needs `{needed}` as a string, or it is skipped."
        yield _misshapen(handler.file, config.line, problem, f"Add `{needed}`.")
    elif type(timeout) not in (int, float) or timeout <= 0:
        problem = "`timeout` is not a positive number, so the handler is skipped."
        yield _misshapen(handler.file, config.lines["timeout"], problem, "Give seconds, unquoted.")


def _switched_off(project: Project) -> Iterator[Finding]:
    for name, top in project.settings.items():
        lifted = project.settings.get(".claude/settings.local.json", top).get("disableAllHooks")
        if top.get("disableAllHooks") is True and lifted is not False:
            yield Finding(
                "settings",
                "hooks are switched off",
                Place(name, top.lines["disableAllHooks"]),
                "`disableAllHooks` is true, which silences the hooks of every settings file.",
                "Remove that line.",
            )


def _unread_files(project: Project) -> Iterator[Finding]:
    """Hooks written in a place where Claude Code does not look."""
    for name, file in project.files.items():
        folder, base = posixpath.split(name.removeprefix(project.home_folder))
        plausible = re.fullmatch(r"(?i)\.?(hooks?|settings?|config|claude)[\w.]*", base)
        near = folder.lower() in ("", ".claude", "claude", ".claude/hooks")
        is_plugin = any(other.endswith("plugin.json") for other in project.files)
        if not (plausible and near) or is_plugin or name in project.settings_names:
            continue
        if "json" in base.lower() and any(f'"{event}"' in file.text for event in EVENTS):
            yield Finding(
                "settings",
                "hooks in a file that is not read",
                Place(name, 1),
                f"Claude Code never reads hooks from `{name}`.",
                "Move them into `.claude/settings.json`.",
            )
