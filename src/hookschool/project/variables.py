"""Variables that a hook counts on, and that nobody sets."""

import re
from collections.abc import Iterator

from hookschool.knowledge.events import Trait, events_with, has
from hookschool.project.handler import Handler
from hookschool.project.project import Project

_ALWAYS_SET = re.compile(r"CLAUDE_(PROJECT_DIR|PID|EFFORT|CONFIG_DIR|CODE_\w+)|HOME|PWD|PATH|USER")
_READ = re.compile(r"(?:(?<!\\)\$\{?|(?:environ|getenv|env|ENV)(?:\.get)?\W{1,2})([A-Z][A-Z_0-9]+)")


def unset_in(project: Project, handler: Handler, text: str) -> Iterator[str]:
    if handler.config.get("type") != "command":
        return
    everything = f"{handler.command}\n{text}"
    for name in dict.fromkeys(_READ.findall(text)):
        assigned = rf"(?<![\w.]){name}\+?=|\b(read|for)\b.* {name}\b|\{{{name}:?[-=][^}}\"']"
        if not (_is_given(project, handler, name) or re.search(assigned, everything)):
            yield name


def _is_given(project: Project, handler: Handler, name: str) -> bool:
    if name == "CLAUDE_ENV_FILE":
        return has(handler.event, Trait.ENV_FILE)
    if name == "CLAUDE_PLUGIN_ROOT":
        return bool(handler.source.plugin_root)
    if name.startswith("CLAUDE_PLUGIN_"):
        return handler.source.plugin is not None
    return bool(_ALWAYS_SET.fullmatch(name)) or name in project.env or name in project.variables


def where_set(name: str) -> str:
    if name.startswith("CLAUDE_PLUGIN_"):
        return "set only for the hooks of a plugin"
    if name == "CLAUDE_SKILL_DIR":
        return "filled in for a skill's text, and not for its hooks"
    if name == "CLAUDE_ENV_FILE":
        return f"set only on {', '.join(events_with(Trait.ENV_FILE))}"
    return "set neither by Claude Code nor by the settings"
