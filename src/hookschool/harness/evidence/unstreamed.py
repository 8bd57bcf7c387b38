"""Hooks that the stream leaves out, recovered from the debug log and the model's requests."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from hookschool.harness.evidence.hook_log import debug_entries
from hookschool.harness.record import json_object
from hookschool.harness.worker.observer import MARK

_COMPLETED = re.compile(r"([A-Z]\w+\S*) \[(.*)\] completed with status (\d+)$", re.DOTALL)


def with_unstreamed_hooks(evidence: dict[str, Any]) -> list[dict[str, Any]]:
    """The run's log, with a message for each such hook where it belongs in time."""
    log = list(evidence["log"])
    logged = _logged(evidence["debug_log"], evidence["payloads"])
    for hook in (*logged, *_judged(evidence["requests"])):
        later = (place for place, message in enumerate(log) if _time_of(message) > hook["at"])
        log.insert(next(later, len(log)), {"type": "unstreamed_hook", **hook})
    return log


def _time_of(message: dict[str, Any]) -> float:
    stamp = message.get("written_at")
    return datetime.fromisoformat(stamp).timestamp() if stamp else float(message.get("at", 0))


def _logged(debug_log: str, payloads: str) -> Iterator[dict[str, Any]]:
    """On events such as PreCompact and SessionEnd, the log has the exit code but no output."""
    by_event = defaultdict(list)
    for line in payloads.split("\n"):
        by_event[(json_object(line) or {}).get("hook_event_name")].append(line)
    times_seen: Counter[tuple[str, str]] = Counter()
    for stamp, entry in debug_entries(debug_log):
        found = _COMPLETED.match(entry)
        if not found or MARK in found[2]:
            continue
        name, command, status = found.groups()
        event = name.partition(":")[0]
        yield {
            "at": datetime.fromisoformat(stamp).timestamp() + 0.001,  # it was rounded down
            "name": name,
            "command": command,
            "stdin": "".join(by_event[event][times_seen[event, command] :][:1]),
            "exit_code": int(status),
            "outcome": "error" if int(status) else "success",
            "output_known": False,
        }
        times_seen[event, command] += 1


def _judged(requests: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Prompt and agent handlers show only as requests to the model, with the payload inside."""
    for request in filter(lambda request: request["verdict"], requests):
        rule, start, rest = request["text"].partition('{"session_id"')
        try:
            payload, end = json.JSONDecoder().raw_decode(start + rest)
        except ValueError:
            continue
        own_words = rule.rpartition("</system-reminder>")[2].strip()
        yield {
            "at": request["at"],
            "name": f"{payload.get('hook_event_name')}:{payload.get('tool_name', '')}",
            "kind": request["kind"].removesuffix("_hook"),
            "command": own_words.removesuffix("ARGUMENTS:").strip(),
            "stdin": (start + rest)[:end],
            "stdout": request["verdict"],
            "outcome": "success",
        }
