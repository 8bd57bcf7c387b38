"""Refuse evidence that no verdict should rest on."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hookschool.harness.errors import HarnessError, Starved
from hookschool.harness.evidence.debug_log import DebugLog
from hookschool.harness.evidence.firings import Firing, time_of
from hookschool.harness.evidence.raw import Evidence
from hookschool.harness.evidence.unstreamed import payloads_by_event
from hookschool.harness.worker.observer import MARK

# The least that Claude Code gives a hook on an event that the stream leaves out.
_SESSION_END_SECONDS = 1.5
# What the SDK gives Claude Code to end its tools and itself, before it kills it.
_TIDYING_SECONDS = 5.0
_TIMED_OUT = 124  # the exit code of `timeout`, and of programs that follow it


def insist_on_a_readable_log(
    evidence: Evidence, log: DebugLog, firings: Sequence[Firing], unexplained: Sequence[Firing]
) -> None:
    """For a run that reached its end. One that was killed may not have written all of its log."""
    text = evidence["debug_log"]
    had_a_session = any(message["type"] == "result" for message in evidence["log"])
    if not evidence["debug_log_whole"] or (had_a_session and not text.endswith("\n")):
        raise HarnessError("Claude Code's debug log is cut off, so the run cannot be read.")
    known = {firing.event for firing in firings}
    known |= {hook.name.partition(":")[0] for hook in log.unstreamed}
    unlogged = payloads_by_event(evidence["payloads"]).keys() - known
    # A program may leave while its Claude Code is still ending.
    had_a_program = any(message["type"] == "sent" for message in evidence["log"])
    if events := [firing.event for firing in unexplained] or ([] if had_a_program else unlogged):
        raise HarnessError(
            f"Claude Code's debug log does not account for a hook on {min(events)}. "
            "It is cut off, or this version words it differently."
        )


def insist_on_fair_timeouts(evidence: Evidence, log: DebugLog, firings: Sequence[Firing]) -> None:
    """Claude Code times hooks by the wall clock, which runs on while they wait for the machine."""
    for event, start, end in _timeouts(log, firings):
        if _own_seconds(evidence["clock"], start, end) < (end - start) / 2:
            raise Starved(f"A hook on {event} ran out of time while it waited for the machine.")


def insist_on_time_to_tidy_up(evidence: Evidence) -> None:
    """A process that is killed while it waits for the machine leaves its children behind."""
    for step in evidence["log"]:
        if step["type"] == "shell" and step["left_running"]:
            start, end = max(step["began"], step["ended"] - _TIDYING_SECONDS), step["ended"]
            if _own_seconds(evidence["clock"], start, end) < (end - start) / 2:
                raise Starved("A program had to end its processes while it waited for the machine.")


def insist_on_time_to_start(evidence: Evidence) -> None:
    """A program's own deadline goes by the wall clock, and may pass before its first request."""
    for step in evidence["log"] if not evidence["requests"] else ():
        if step["type"] == "shell" and step["code"] == _TIMED_OUT:
            start, end = step["began"], step["ended"]
            if _own_seconds(evidence["clock"], start, end) < (end - start) / 2:
                raise Starved("A program ran out of time while it waited for the machine.")


def _timeouts(log: DebugLog, firings: Sequence[Firing]) -> Iterator[tuple[str, float, float]]:
    for firing in firings:
        for handler in firing.handlers:
            answer = handler.answer or {}
            streamed = answer.get("subtype") == "hook_response"
            if streamed and answer["outcome"] == "cancelled" and not handler.background:
                yield firing.event, firing.at, time_of(answer)
    for hook in log.unstreamed:
        if hook.status is None and (MARK in hook.command or hook.name.startswith("SessionEnd")):
            yield hook.name.partition(":")[0], hook.at - _SESSION_END_SECONDS, hook.at


def _own_seconds(readings: Sequence[tuple[float, float]], start: float, end: float) -> float:
    def reading_at(moment: float) -> float:
        after = bisect_left(readings, moment, key=lambda reading: reading[0])
        if after in (0, len(readings)):
            return readings[min(after, len(readings) - 1)][1]
        (wall_0, own_0), (wall_1, own_1) = readings[after - 1], readings[after]
        return own_0 + (own_1 - own_0) * (moment - wall_0) / (wall_1 - wall_0)

    return reading_at(end) - reading_at(start)
