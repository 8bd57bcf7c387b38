"""The rows of one tool call, from the model's request to what the model is told."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from hookschool.harness import HookRun, Run, ToolCall
from hookschool.render.excerpts import clip, gist
from hookschool.render.timeline.hooks import exchange, passed_on
from hookschool.render.timeline.lanes import CLAUDE_CODE, MODEL, SUBAGENT, TOOL, USER, Lane, Lanes
from hookschool.render.timeline.rows import Row, Tone, lines_of

OUTCOMES: dict[str, tuple[str, str, Tone]] = {
    "ran": ("✓", "ran", "good"),
    "failed": ("!", "ran and failed", "warn"),
    "blocked": ("⊘", "blocked by a hook", "stop"),
    "denied": ("⊘", "not permitted", "stop"),
    "rejected": ("!", "invalid call", "warn"),
    "unfinished": ("…", "never finished", "warn"),
}
_AFTERWARDS = ("PostToolUse", "PostToolUseFailure", "PermissionDenied")


def starts_a_subagent(call: ToolCall) -> bool:
    return call.tool in ("Agent", "Task")


def rows_of_call(run: Run, lanes: Lanes, call: ToolCall, inner: Iterable[Row] = ()) -> list[Row]:
    """`inner` is what the subagent did, if the call started one."""
    caller = SUBAGENT if call.in_subagent else MODEL
    events = [hook.event for hook in call.hooks]
    hooks = sorted(call.hooks, key=lambda h: (events.index(h.event), lanes.of(h).hook_number))
    before = [hook for hook in hooks if hook.event not in _AFTERWARDS]
    after = [hook for hook in hooks if hook.event in _AFTERWARDS]
    given = (("input", _as_json(call.input)),)
    return [
        Row(caller, (CLAUDE_CODE,), call.tool, _subject(call), details=given, begins=True),
        *_exchanges(run, lanes, before, call),
        *_question(call),
        *_outcome(lanes, call, inner),
        *_exchanges(run, lanes, after, call),
        *_result(call, caller),
        *(row for row in passed_on(run, lanes, hooks, call) if USER not in row.receivers),
    ]


def folded(lanes: Lanes, call: ToolCall, rows: Sequence[Row]) -> Row:
    """The whole call as one arrow, which ends where the call did."""
    mark, words, tone = OUTCOMES[call.outcome]
    stoppers = _stoppers(lanes, call) or [CLAUDE_CODE]
    steps = "\n".join(lines_of(rows, lanes, opened=True))
    return replace(
        rows[0],
        receivers=(_worker(call) if call.ran else stoppers[0],),
        note="; ".join([f"{mark} {words}", *_effects(call)]),
        tone=tone,
        details=(("each step", steps),),
    )


def _as_json(given: Mapping[str, Any]) -> str:
    return clip(json.dumps(dict(given), indent=2, ensure_ascii=False))


def _subject(call: ToolCall) -> str:
    return gist(call.label if call.tool == "Bash" else call.label.removeprefix(call.tool))


def _worker(call: ToolCall) -> Lane:
    return SUBAGENT if starts_a_subagent(call) else TOOL


def _stoppers(lanes: Lanes, call: ToolCall) -> list[Lane]:
    found = {lanes.of(hook) for hook in call.deciders if hook.halts}
    return sorted(found, key=lambda lane: lane.hook_number)


def _effects(call: ToolCall) -> list[str]:
    # Files are looked at only before and after all of it, so the record does not say which it was.
    who = "the call or a hook" if call.ran or call.outcome == "unfinished" else "a hook"
    changed = [f"{who} changed {gist(', '.join(call.changed))}"] * bool(call.changed)
    return ["the remote moved"] * call.remote_moved + changed


def _exchanges(run: Run, lanes: Lanes, hooks: Sequence[HookRun], call: ToolCall) -> Iterator[Row]:
    for _, group in groupby(hooks, key=lambda hook: hook.event):
        together = list(group)
        yield from exchange(run, lanes, together)
        yield from (row for row in passed_on(run, lanes, together, call) if USER in row.receivers)


def _question(call: ToolCall) -> Iterator[Row]:
    if call.user_approved is not None:
        yield Row(CLAUDE_CODE, (USER,), "may it run?")
        yes = call.user_approved
        yield Row(USER, (CLAUDE_CODE,), "yes" if yes else "no", tone="plain" if yes else "stop")


def _outcome(lanes: Lanes, call: ToolCall, inner: Iterable[Row]) -> Iterator[Row]:
    mark, words, tone = OUTCOMES[call.outcome]
    if call.ran:
        rewrites = tuple(("input from a hook", _as_json(each)) for each in call.rewrites)
        label = "start a subagent" if starts_a_subagent(call) else f"run {call.tool}"
        # Of several rewrites, the record does not say which one won.
        new = _subject(replace(call, input=call.rewrites[0])) if len(rewrites) == 1 else ""
        note = "as rewritten by a hook" * bool(rewrites)
        yield Row(CLAUDE_CODE, (_worker(call),), label, new, note, details=rewrites)
        yield from inner
        effects = "; ".join(_effects(call))
        yield Row(_worker(call), (CLAUDE_CODE,), f"{mark} {words}", note=effects, tone=tone)
        return
    yield from inner
    stoppers = _stoppers(lanes, call)
    if call.outcome == "blocked" and stoppers and (stoppers[0].is_script or len(lanes.hooks) > 1):
        words = f"blocked by {' and '.join(lane.name for lane in stoppers)}"
    remarks = [f"{call.tool} did not run"] * (call.outcome != "unfinished") + _effects(call)
    yield Row(CLAUDE_CODE, (), f"{mark} {words}", note="; ".join(remarks), tone=tone)


def _result(call: ToolCall, caller: Lane) -> Iterator[Row]:
    if call.outcome == "unfinished":
        return
    said = gist(call.reason if call.reason in call.result and not call.ran else "")
    code, whole = said or gist(call.result), clip(call.result)
    if call.told:
        details = (("what the model was sent", whole),) if code != whole else ()
        yield Row(CLAUDE_CODE, (caller,), "result", code, details=details)
    else:
        note = "the turn ended before the model was sent it"
        yield Row(CLAUDE_CODE, (), "result", code, note, details=(("result", whole),))
