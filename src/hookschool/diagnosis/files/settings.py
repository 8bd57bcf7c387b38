"""The first boundary: did the settings load, and are their hooks switched on?"""

import posixpath
import re
from collections.abc import Iterator

from hookschool.diagnosis.events import WITHOUT_A_MODEL, WITHOUT_MATCHER
from hookschool.harness import EVENTS, TOOL_EVENTS
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler, Source
from hookschool.project.layout import SHARED
from hookschool.project.matching import is_several_rules
from hookschool.project.project import Project
from hookschool.project.shape import shape_faults
from hookschool.project.syntax import unparsed


def settings_faults(project: Project) -> Iterator[Finding]:
    for name in project.settings_names:
        if name in project.settings:
            yield from shape_faults(name, project.settings[name], project.flaws[name])
        elif project.files[name].text.strip():
            yield unparsed(name, project.files[name].data, project.files[name].text)
    for name, document in project.extensions.documents.items():
        yield from shape_faults(name, document.top, project.flaws[name])
    yield from project.extensions.faults
    yield from _ignored_agents(project)
    yield from map(no_model_there, filter(_lacks_a_model, project.handlers))
    switches = (_switch_for(project, handler) for handler in project.handlers)
    for name, key in dict.fromkeys(filter(None, switches)):
        yield _switched_off(project, name, key)
    yield from _unread_files(project)
    yield from _misplaced_in_plugins(project)
    if project.above:
        yield Finding(
            "settings",
            "started in a subfolder",
            Place(project.above),
            "These hooks belong to a folder further up, and Claude Code reads the shared "
            "settings only from the folder where it starts.",
            "Start it there, or give this folder a `.claude/settings.json` of its own.",
        )


def why_off(project: Project, handler: Handler) -> str | None:
    """Why a handler can never run, whatever the agent does."""
    top = project.documents[handler.file].top
    for flaw in project.flaws[handler.file]:
        if any(flaw.lost is part for part in (top, handler.group, handler.config)):
            return f"a fault on line {flaw.line} of its file"
    if handler.event not in EVENTS:
        return "there is no such event"
    if _is_ignored(handler.source):
        return "a plugin's agents cannot have hooks"
    if switch := _switch_for(project, handler):
        return f"`{switch[1]}` in {switch[0]}"
    if "if" in handler.config and handler.event not in TOOL_EVENTS:
        return "`if` works on tool events only"
    if is_several_rules(str(handler.config.get("if"))):
        return "its `if` holds several rules"
    if project.is_invalid(handler.matcher) and handler.event not in WITHOUT_MATCHER:
        return "its matcher is not valid"
    if _lacks_a_model(handler):
        return "no model can be asked on this event"
    return None


def _lacks_a_model(handler: Handler) -> bool:
    return handler.config.get("type") in ("prompt", "agent") and handler.event in WITHOUT_A_MODEL


def no_model_there(handler: Handler) -> Finding:
    problem = f"`{handler.config['type']}` handlers cannot run on `{handler.event}`."
    fix = "Use a `command` handler. To give the model some text, print it."
    return Finding("settings", "handler type cannot run here", handler.place("type"), problem, fix)


def _is_ignored(source: Source) -> bool:
    return source.kind == "agent" and source.plugin is not None


def _ignored_agents(project: Project) -> Iterator[Finding]:
    for name, document in project.documents.items():
        if _is_ignored(document.source):
            yield Finding(
                "settings",
                "hooks in a file that is not read",
                Place(name, document.top.lines["hooks"]),
                "Claude Code ignores `hooks` in an agent that a plugin brings.",
                "Move them to the plugin's `hooks/hooks.json`, or the agent to `.claude/agents/`.",
            )


def _switch_for(project: Project, handler: Handler) -> tuple[str, str] | None:
    """The file and the key that switch a handler off."""
    loaded = {
        name: top
        for name, top in project.settings.items()
        if not any(flaw.lost is top for flaw in project.flaws[name])
    }
    is_managed = handler.file in project.managed
    for name in filter(loaded.__contains__, project.managed):
        for key in ("disableAllHooks", *(["allowManagedHooksOnly"] * (not is_managed))):
            if loaded[name].get(key) is True:
                return name, key
    if is_managed:
        return None
    values = {name: top.get("disableAllHooks") for name, top in loaded.items()}
    # The shared file's `false` does not lift the user's `true`. The local file's does.
    lower = project.user_settings if values.get(project.user_settings) else SHARED
    deciding = [lower, *(name for name in project.local_settings if values.get(name) is not None)][
        -1
    ]
    return (deciding, "disableAllHooks") if values.get(deciding) is True else None


def _switched_off(project: Project, name: str, key: str) -> Finding:
    whose = "every settings file" if key == "disableAllHooks" else "every other layer"
    return Finding(
        "settings",
        "hooks are switched off",
        Place(name, project.settings[name].lines[key]),
        f"`{key}` is true, which silences the hooks of {whose}.",
        "Only an administrator can change that."
        if name in project.managed
        else "Remove that line.",
    )


def _misplaced_in_plugins(project: Project) -> Iterator[Finding]:
    inside = ("hooks.json", ".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json")
    loaded = {
        each.source.plugin for each in project.documents.values() if each.source.kind == "plugin"
    }
    for plugin in (each for each in project.plugins if each not in loaded):
        for name in (project.key_of(f"{plugin.folder}/{each}") for each in inside):
            if name in project.files:
                problem = f"Claude Code never reads hooks from {quote(name)}."
                fix = "Move it to `hooks/hooks.json`, beside `.claude-plugin/`."
                kind = "hooks in a file that is not read"
                yield Finding("settings", kind, Place(name, 1), problem, fix)


def _unread_files(project: Project) -> Iterator[Finding]:
    """Hooks written in a place where Claude Code does not look."""
    if any(name.endswith("plugin.json") for name in project.files):
        return
    for name in project.files:
        folder, base = posixpath.split(name.removeprefix(project.home_folder))
        plausible = re.fullmatch(
            r"(?i)\.?(hooks?|settings?|config|claude)(\.local)?\.json\w*", base
        )
        near = folder.lower() in ("", ".claude", "claude", ".claude/hooks")
        if not (plausible and near) or name in (*project.settings_names, *project.documents):
            continue
        text = project.files[name].text
        commands = re.findall(r'"command"\s*:\s*("(?:\\.|[^"\\])*")', text)
        read = "".join(project.files[other].text for other in project.settings_names)
        # A file whose commands are all registered is only a template.
        if any(f'"{event}"' in text for event in EVENTS) and any(c not in read for c in commands):
            yield Finding(
                "settings",
                "hooks in a file that is not read",
                Place(name, 1),
                f"Claude Code never reads hooks from {quote(name)}.",
                "Move them into `.claude/settings.json`.",
            )
