"""Write settings, and merge them."""

from collections.abc import Mapping, Sequence
from typing import Any


def hook_settings(
    event: str, *commands: str, matcher: str | None = None, **fields: Any
) -> dict[str, Any]:
    """Settings that hold one matcher group, with a command handler for each command."""
    handlers = [{"type": "command", "command": command, **fields} for command in commands]
    group = {} if matcher is None else {"matcher": matcher}
    return {"hooks": {event: [{**group, "hooks": handlers}]}}


def combine(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """One --settings value out of two, since Claude Code takes the flag once."""
    combined = dict(first)
    for key, value in second.items():
        existing = combined.get(key)
        if isinstance(existing, Mapping) and isinstance(value, Mapping):
            combined[key] = combine(existing, value)
        elif isinstance(existing, list) and isinstance(value, Sequence):
            combined[key] = [*existing, *value]
        else:
            combined[key] = value
    return combined
