"""The hook that shows what other hooks read.

The stream reports what a hook printed but not its payload. So a second hook on the same event
copies that to stderr, which Claude Code ignores on exit 0, and to a file for the events that the
stream leaves out.
"""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hookschool.harness.files import Files
from hookschool.knowledge.events import EVENTS

MARK = "hookschool-payload "

# A hook on these replaces Claude Code's own behaviour, so watching would change the run.
_UNWATCHABLE = ("WorktreeCreate", "WorktreeRemove")


def events_named_in(files: Files, *more: object) -> list[str]:
    texts = [*(file.text for file in files.values()), *map(str, more)]
    return [event for event in EVENTS if any(event in text for text in texts)]


def observer_settings(events: Iterable[str], payloads: Path) -> dict[str, Any]:
    command = f"exec >&2; printf '{MARK}'; exec tee -a {shlex.quote(str(payloads))}"
    group = {"hooks": [{"type": "command", "command": command}]}
    return {"hooks": {event: [group] for event in events if event not in _UNWATCHABLE}}
