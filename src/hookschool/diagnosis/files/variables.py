"""Variables that a hook counts on, and that nobody sets."""

import re
from collections.abc import Iterator

from hookschool.diagnosis.events import WITH_ENV_FILE
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, place_in_source, words_of

_ALWAYS_SET = re.compile(r"CLAUDE_(PROJECT_DIR|PID|EFFORT|CONFIG_DIR|CODE_\w+)|HOME|PWD|PATH|USER")
_READ = re.compile(r"(?:(?<!\\)\$\{?|(?:environ|getenv|env|ENV)(?:\.get)?\W{1,2})([A-Z][A-Z_0-9]+)")
# Names that people give to what the payload holds.
_OF_THE_PAYLOAD = re.compile(
    r"(CLAUDE_)?(TOOL_(INPUT|NAME|ARGS|COMMAND|OUTPUT|RESULT|RESPONSE|PARAM)\w*|FILE_PATHS)"
    r"|CLAUDE_(FILE(_PATH)?|(USER_)?PROMPT|COMMAND|SESSION_ID|NOTIFICATION\w*|TRANSCRIPT\w*"
    r"|HOOK_(EVENT|INPUT|TYPE)\w*|EVENT\w*|MODEL|AGENT_\w+)"
)
_FROM_THE_ROOT = "Start the path with `$CLAUDE_PROJECT_DIR` or `$HOME`."


def payload_variables(project: Project, handler: Handler | None) -> Iterator[Finding]:
    code = code_of(project, handler)
    for name in _unset(project, handler, f"{handler.command if handler else ''}\n{code}"):
        if _OF_THE_PAYLOAD.fullmatch(name):
            yield Finding(
                "logic",
                "payload read from a variable",
                _place_of(project, handler, name),
                f"The hook reads the variable `{name}`, which Claude Code never sets.",
                "The event arrives as JSON on stdin.",
            )
            return


def path_variables(project: Project, handler: Handler) -> Iterator[Finding]:
    """Those that the path of the hook's script starts with."""
    of_plugins = re.findall(r"\$\{CLAUDE_PLUGIN_\w+\}", handler.command)
    for name in _unset(project, handler, " ".join(words_of(handler)[:3] + of_plugins)):
        if re.search(rf"\$\{{?{name}\}}?\"?/", handler.command):
            problem = f"`${name}` is {_where_set(name)}, so this path leads nowhere."
            yield Finding(
                "execution", "variable is not set", handler.place(), problem, _FROM_THE_ROOT
            )
            return


def other_variables(project: Project, handler: Handler) -> Iterator[Finding]:
    """Any of Claude Code's that it reads in vain. That may be meant, so it needs a failure."""
    for name in _unset(project, handler, f"{handler.command}\n{code_of(project, handler)}"):
        if name.startswith("CLAUDE_") and not _OF_THE_PAYLOAD.fullmatch(name):
            problem = f"The hook reads `${name}`, which is {_where_set(name)}."
            fix = "Set it under `env` in the settings, or do without it."
            if name == "CLAUDE_ENV_FILE":
                fix = "Write to it from a `SessionStart` hook."
            place = _place_of(project, handler, name)
            yield Finding("logic", "variable is not set", place, problem, fix)


def unexpanded_env(project: Project) -> Iterator[Finding]:
    """A `PATH` that means to add to the usual one, and replaces it."""
    for name, top in project.settings.items():
        path = project.env.get("PATH", "")
        is_here = isinstance(top.get("env"), dict) and top["env"].get("PATH") == path
        if is_here and (found := re.search(r"\$\{?\w+\}?", path)):
            problem = (
                f"Values under `env` are not expanded, so `PATH` holds {quote(found[0])} as is."
            )
            place, fix = Place(name, top["env"].lines["PATH"]), "Write every folder out in full."
            yield Finding("settings", "variable is not expanded", place, problem, fix)


def _where_set(name: str) -> str:
    if name.startswith("CLAUDE_PLUGIN_"):
        return "set only for the hooks of a plugin"
    if name == "CLAUDE_SKILL_DIR":
        return "filled in for a skill's text, and not for its hooks"
    if name == "CLAUDE_ENV_FILE":
        return f"set only on {', '.join(WITH_ENV_FILE)}"
    return "set neither by Claude Code nor by the settings"


def _place_of(project: Project, handler: Handler | None, name: str) -> Place:
    if handler and name in handler.command:
        return handler.place()
    return place_in_source(project, handler, name)


def _unset(project: Project, handler: Handler | None, text: str) -> Iterator[str]:
    if handler is None or handler.config.get("type") != "command":
        return
    everything = f"{handler.command}\n{text}"
    for name in dict.fromkeys(_READ.findall(text)):
        assigned = rf"(?<![\w.]){name}\+?=|\b(read|for)\b.* {name}\b|\{{{name}:?[-=][^}}\"']"
        if not (_is_given(project, handler, name) or re.search(assigned, everything)):
            yield name


def _is_given(project: Project, handler: Handler, name: str) -> bool:
    if name == "CLAUDE_ENV_FILE":
        return handler.event in WITH_ENV_FILE
    if name == "CLAUDE_PLUGIN_ROOT":
        return bool(handler.source.plugin_root)
    if name.startswith("CLAUDE_PLUGIN_"):
        return handler.source.plugin is not None
    return bool(_ALWAYS_SET.fullmatch(name)) or name in project.env or name in project.variables
