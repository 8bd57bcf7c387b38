"""The --settings layer of every run: a hook that shows payloads, and walls around the project."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hookschool.harness.events import EVENTS
from hookschool.harness.files import Files

# The stream reports what a hook printed but not what it read. So a second hook on the same event
# copies the payload to stderr, which Claude Code ignores on exit 0, and to a file for the events
# that the stream leaves out.
MARK = "hookschool-payload "
PAYLOADS = "harness/payloads.jsonl"

# A hook on these replaces Claude Code's own behaviour, so watching would change the run.
_UNWATCHABLE = ("WorktreeCreate", "WorktreeRemove")


def events_named_in(files: Files, *more: object) -> list[str]:
    texts = [*(file.text for file in files.values()), *map(str, more)]
    return [event for event in EVENTS if any(event in text for text in texts)]


def harness_settings(events: Iterable[str], root: Path) -> dict[str, Any]:
    command = f"{{ printf '{MARK}'; tee -a {shlex.quote(str(root / PAYLOADS))}; }} >&2"
    group = {"hooks": [{"type": "command", "command": command}]}
    outside = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**")
    return {
        "hooks": {event: [group] for event in events if event not in _UNWATCHABLE},
        "claudeMdExcludes": [str(parent / name) for parent in root.parents for name in outside],
    }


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
