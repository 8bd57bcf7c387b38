"""Why a handler can never run, whatever the agent does."""

from hookschool.knowledge.events import EVENTS, Trait, has
from hookschool.project.handler import Handler, Source
from hookschool.project.layout import SHARED
from hookschool.project.matching import is_invalid, is_several_rules
from hookschool.project.project import Project


def why_off(project: Project, handler: Handler) -> str | None:
    top = project.documents[handler.file].top
    for flaw in project.flaws[handler.file]:
        if any(flaw.lost is part for part in (top, handler.group, handler.config)):
            return f"a fault on line {flaw.line} of its file"
    if handler.event not in EVENTS:
        return "there is no such event"
    if is_a_plugins_agent(handler.source):
        return "a plugin's agents cannot have hooks"
    if switch := switch_for(project, handler):
        return f"`{switch[1]}` in {switch[0]}"
    if "if" in handler.config and not has(handler.event, Trait.TOOL):
        return "`if` works on tool events only"
    if is_several_rules(str(handler.config.get("if"))):
        return "its `if` holds several rules"
    if is_invalid(handler.matcher) and not has(handler.event, Trait.NO_MATCHER):
        return "its matcher is not valid"
    if lacks_a_model(handler):
        return "no model can be asked on this event"
    return None


def lacks_a_model(handler: Handler) -> bool:
    return handler.config.get("type") in ("prompt", "agent") and has(handler.event, Trait.NO_MODEL)


def is_a_plugins_agent(source: Source) -> bool:
    return source.kind == "agent" and source.plugin is not None


def switch_for(project: Project, handler: Handler) -> tuple[str, str] | None:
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
