"""Hooks that the stream leaves out, recovered from the debug log and the model's requests."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from hookschool.harness.evidence.debug_log import DebugLog, Unstreamed
from hookschool.harness.evidence.firings import time_of
from hookschool.harness.evidence.raw import Evidence, Message, Printed, Request
from hookschool.harness.record import json_object
from hookschool.harness.worker.observer import MARK


def with_unstreamed_hooks(evidence: Evidence, debug_log: DebugLog) -> list[Message]:
    """The run's log, with a message for each such hook where it belongs in time."""
    log = list(evidence["log"])
    for hook in (*_logged(debug_log, evidence), *_judged(evidence["requests"])):
        later = (place for place, message in enumerate(log) if time_of(message) > hook["at"])
        log.insert(next(later, len(log)), {"type": "unstreamed_hook", **hook})
    return log


def payloads_by_event(payloads: str) -> dict[str, deque[str]]:
    by_event = defaultdict[str, deque[str]](deque)
    for line in payloads.split("\n"):
        if payload := json_object(line):
            by_event[str(payload.get("hook_event_name"))].append(line)
    return by_event


def _logged(debug_log: DebugLog, evidence: Evidence) -> Iterator[Message]:
    """On events such as PreCompact and SessionEnd, the log has the exit code but no output."""
    # A name such as `SessionEnd:clear` holds what matchers see, so the same hooks fire each time.
    waiting, by_name = payloads_by_event(evidence["payloads"]), defaultdict(list)
    for hook in debug_log.unstreamed:
        if MARK in hook.command and (unclaimed := waiting[hook.name.partition(":")[0]]):
            by_name[hook.name].append(unclaimed.popleft())
    times_seen: Counter[tuple[str, str]] = Counter()
    for hook in debug_log.unstreamed:
        if MARK in hook.command:
            continue
        outcome = "error" if hook.status or hook.error else "success"
        yield {
            "at": hook.at + 0.001,  # it was rounded down
            "name": hook.name,
            "kind": hook.kind,
            "command": hook.command,
            "stdin": "".join(by_name[hook.name][times_seen[hook.name, hook.command] :][:1]),
            "exit_code": hook.status,
            "stderr": hook.error,
            "outcome": "cancelled" if hook.status is None else outcome,
            "output_known": False,
            "blocked": hook.blocked,
            **_output_of(hook, evidence.get("printed", [])),
        }
        times_seen[hook.name, hook.command] += 1


def _output_of(hook: Unstreamed, printed: list[Printed]) -> Message:
    own = [each for each in printed if each["command"] == hook.command]
    if not own or hook.status is None:
        return {}
    nearest = min(own, key=lambda each: abs(each["at"] - hook.at))
    stderr = hook.error or nearest["stderr"]
    return {"stdout": nearest["stdout"], "stderr": stderr, "output_known": True}


def _judged(requests: list[Request]) -> Iterator[Message]:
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
