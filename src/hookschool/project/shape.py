"""Settings that are valid JSON and the wrong shape, and how much Claude Code drops for it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hookschool.knowledge.events import EVENTS, Trait, has
from hookschool.project.finding import quote
from hookschool.project.located import Located, objects_in

_NEEDED_FIELD = {
    "command": "command",
    "http": "url",
    "mcp_tool": "tool",
    "prompt": "prompt",
    "agent": "prompt",
}
_HANDLER_TYPES = {"async": bool, "if": str, "args": list}
_SETTING_TYPES = {"model": str, "disableAllHooks": bool, "permissions": Located}
_RULE_TYPES = {"allow": list, "ask": list, "deny": list}
_TYPE_WORDS = {bool: "`true` or `false`", str: "a string", list: "a list", Located: "an object"}
_SHAPE = 'The shape is `"EVENT": [{"matcher": ..., "hooks": [{"type": ..., "command": ...}]}]`.'


class Rejection(NamedTuple):
    """A value that Claude Code did not accept."""

    line: int
    key: str
    message: str
    handler: Located | None = None  # the one that it is in


class Flaw(NamedTuple):
    line: int
    problem: str
    fix: str
    lost: object  # the part that is dropped: the file's own object, a matcher group or a handler


def flaws_in(top: Located, rejections: Sequence[Rejection] = ()) -> Iterator[Flaw]:
    own = list(_known_flaws(top))
    yield from own
    for rejection in rejections:
        named = rejection.handler is not None and any(handler_flaws(rejection.handler))
        if not (named or any(flaw.line == rejection.line for flaw in own)):
            problem = f"`{rejection.key}` is rejected ({quote(rejection.message)})"
            yield Flaw(rejection.line, problem, "Correct it.", _lost_to(top, rejection))


def _lost_to(top: Located, rejection: Rejection) -> object:
    events = top["hooks"] if rejection.handler else {}
    for event, groups in events.items():
        for config in (
            each for group in objects_in(groups) for each in objects_in(group.get("hooks"))
        ):
            if config == rejection.handler and not has(event, Trait.STRICT):
                return config
    return top


def _known_flaws(top: Located) -> Iterator[Flaw]:
    yield from _wrong_types(top, _SETTING_TYPES, top)
    if isinstance(rules := top.get("permissions"), Located):
        yield from _wrong_types(rules, _RULE_TYPES, top)
    for key in top:
        if key in EVENTS or (key != "hooks" and key.lower() in ("hook", "hooks")):
            problem = f"{quote(key)} does not belong at the top of the file"
            lost = top if has(key, Trait.STRICT) else top[key]
            yield Flaw(top.lines[key], problem, 'Events go inside `"hooks": {...}`.', lost)
    events = top.get("hooks", Located())
    if not isinstance(events, Located):
        yield Flaw(top.lines["hooks"], "`hooks` is not an object of event names", _SHAPE, events)
        return
    for event in filter(EVENTS.__contains__, events):
        for flaw in _event_flaws(event, events[event], events.lines[event]):
            yield flaw._replace(lost=top) if has(event, Trait.STRICT) else flaw


def _event_flaws(event: str, groups: Any, line: int) -> Iterator[Flaw]:
    if not isinstance(groups, list) or len(objects_in(groups)) < len(groups):
        yield Flaw(line, f"`{event}` does not hold a list of matcher groups", _SHAPE, None)
    for group in objects_in(groups):
        handlers = group.get("hooks")
        if not isinstance(handlers, list) or len(objects_in(handlers)) < len(handlers):
            problem = "This matcher group has no `hooks` list of handlers"
            yield Flaw(group.line, problem, _SHAPE, group)
        elif not isinstance(group.get("matcher", ""), str):
            problem = "This matcher is not one string"
            yield Flaw(group.lines["matcher"], problem, "Join names with `|`.", group)
        for config in objects_in(handlers):
            yield from handler_flaws(config)


def handler_flaws(config: Located) -> Iterator[Flaw]:
    needed = _NEEDED_FIELD.get(str(config.get("type")))
    timeout = config.get("timeout", 1)
    if needed is None:
        line = config.lines.get("type", config.line)
        fix = f"The types are {', '.join(map(quote, _NEEDED_FIELD))}."
        yield Flaw(line, "This handler has no known `type`", fix, config)
    elif not isinstance(config.get(needed), str):
        problem = f"This `{config['type']}` handler has no `{needed}` string"
        yield Flaw(config.line, problem, f"Add `{needed}`.", config)
    elif type(timeout) not in (int, float) or timeout <= 0:
        problem = "This handler's `timeout` is not a positive number"
        yield Flaw(config.lines["timeout"], problem, "Give seconds, unquoted.", config)
    elif needed == "command":
        yield from _wrong_types(config, _HANDLER_TYPES, config)


def _wrong_types(holder: Located, types: dict[str, Any], lost: object) -> Iterator[Flaw]:
    for key, kind in types.items():
        if key in holder and not isinstance(holder[key], kind):
            problem = f"`{key}` has the wrong type of value"
            yield Flaw(holder.lines[key], problem, f"Make it {_TYPE_WORDS[kind]}.", lost)
