"""Hooks that the stream leaves out, such as PreCompact and SessionEnd.

The debug log gives their command, exit code and time, though not what they printed.
"""

import re
from collections import defaultdict
from datetime import datetime
from typing import Any

from hookschool.harness.hook_log import debug_entries
from hookschool.harness.observer import MARK
from hookschool.harness.record import json_object

_COMPLETED = re.compile(r"([A-Z]\w+\S*) \[(.*)\] completed with status (\d+)$", re.DOTALL)


def with_unstreamed_hooks(
    log: list[dict[str, Any]], debug_log: str, payloads: str
) -> list[dict[str, Any]]:
    """The log, with a message for each such hook where it belongs in time."""
    by_event = defaultdict(list)
    for line in payloads.split("\n"):
        by_event[(json_object(line) or {}).get("hook_event_name")].append(line)
    merged = list(log)
    times_seen: defaultdict[tuple[str, str], int] = defaultdict(int)
    for stamp, entry in debug_entries(debug_log):
        found = _COMPLETED.match(entry)
        if not found or MARK in found[2]:
            continue
        name, command, status = found.groups()
        event = name.partition(":")[0]
        stdin = by_event[event][times_seen[event, command] :][:1]
        times_seen[event, command] += 1
        at = datetime.fromisoformat(stamp).timestamp() + 0.001  # stamps are cut to milliseconds
        hook = {"name": name, "command": command, "exit_code": int(status), "stdin": "".join(stdin)}
        later = (place for place, message in enumerate(merged) if _time_of(message) > at)
        merged.insert(next(later, len(merged)), {"type": "unstreamed_hook", "at": at, **hook})
    return merged


def _time_of(message: dict[str, Any]) -> float:
    stamp = message.get("written_at")
    return datetime.fromisoformat(stamp).timestamp() if stamp else float(message.get("at", 0))
