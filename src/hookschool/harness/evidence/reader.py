"""Turn a worker's raw evidence into the record of the run."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence import claims, doubts, trouble
from hookschool.harness.evidence.complaints import with_complaints
from hookschool.harness.evidence.debug_log import read_debug_log
from hookschool.harness.evidence.firings import Firing, Identifier
from hookschool.harness.evidence.heard import call_as_heard
from hookschool.harness.evidence.raw import Evidence, Message, Request, Snapshot
from hookschool.harness.evidence.stream import PendingCall, Stream
from hookschool.harness.evidence.unstreamed import with_unstreamed_hooks
from hookschool.harness.files import File, Files
from hookschool.harness.record import (
    HookRun,
    LoadedHook,
    ModelRequest,
    Moment,
    Run,
    ShellRun,
    ToolCall,
)
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import Call, Program, Step, turns
from hookschool.harness.worker.observer import MARK

_MACHINES_POLICY = re.compile(r"(/private)?/etc/|/Library/")


def read_evidence(evidence: Evidence, given: Files, scenario: Scenario) -> Run:
    debug_log = read_debug_log(evidence["debug_log"])
    identifier = Identifier(debug_log)
    stream = Stream(with_unstreamed_hooks(evidence, debug_log), identifier)
    unexplained = identifier.finish()
    firings = [item for item in stream.items if isinstance(item, Firing)]
    states = states_of(evidence["snapshots"])
    errors = stream.answers.get("get_settings", {}).get("errors", [])
    if not scenario.site and scenario.managed is None:  # the machine's own policy is closed to it
        errors = [error for error in errors if not _MACHINES_POLICY.match(error.get("file", ""))]
    refusals = evidence.get("refusals", [])
    timeline = _timeline(stream, firings, evidence, states, scenario.script)
    run = Run(
        scenario=scenario,
        given=MappingProxyType(given),
        files=states[-1],
        timeline=with_complaints(timeline, debug_log.wrong_shapes),
        requests=tuple(map(_request, evidence["requests"])),
        loaded=_loaded(stream.answers.get("get_hooks_listing")),
        settings_errors=tuple(
            (error.get("file", ""), ": ".join(filter(None, (error.get("path"), error["message"]))))
            for error in errors
        ),
        mcp_servers=MappingProxyType(stream.mcp_servers),
        plugin_errors=tuple(debug_log.plugin_errors),
        invalid_matchers=frozenset(debug_log.invalid_matchers),
        debug_log=evidence["debug_log"],
        hook_log=tuple(debug_log.about_hooks),
        service_output=evidence["service_output"],
        trouble=None,
        cut_short=evidence["stopped"]["kind"] if evidence["stopped"] else None,
        traces=tuple(evidence.get("traces", ())),
        sought_network=max((end for _, end in refusals), default=None),
        denied_network=tuple(_under_way(firings, refusals)),
        touched=_touched_in(evidence["snapshots"][1:-1]),  # the last one adds all of the home
        rehearsals=tuple(evidence.get("rehearsals", ())),
    )
    described = trouble.describe(run, evidence["stopped"], debug_log)
    forgery = None if described else claims.false_claim(run, evidence)
    run = replace(run, trouble=described or forgery, forged=bool(forgery))
    if not run.trouble:
        doubts.insist_on_a_readable_log(evidence, debug_log, firings, unexplained)
        doubts.insist_on_fair_timeouts(evidence, debug_log, firings)
        doubts.insist_on_time_to_tidy_up(evidence)
        if any(isinstance(step, Program) for step in scenario.script):
            doubts.insist_on_time_to_start(evidence)
    if evidence["unplayed"] and not _has_cause_to_end_early(run):
        last_words = run.endings[-1].text if run.endings else ""
        raise HarnessError(f"The run ended before its script did. {last_words}".strip())
    return run


def _under_way(firings: list[Firing], spans: list[tuple[float, float]]) -> Iterator[HookRun]:
    for firing in firings:
        own = [each for each in firing.handlers if MARK not in each.command]
        for handler, hook in zip(own, firing.hook_runs(), strict=True):
            answer = handler.answer or {}
            # On an event that the stream leaves out, only a hook's end is known.
            began = firing.at if answer.get("subtype") or not answer else 0
            if any(began <= end and start <= answer.get("at", end) for start, end in spans):
                yield hook


def _has_cause_to_end_early(run: Run) -> bool:
    capped = any(ending.subtype.startswith("error_max") for ending in run.endings)
    judged = any(request.kind.endswith("_hook") for request in run.requests)
    spoke = any(hook.refused or hook.answer for hook in run.hooks)
    return bool(run.trouble or capped or judged or spoke)


def states_of(snapshots: list[Snapshot]) -> list[Files]:
    states: list[Files] = []
    files: dict[str, File] = {}
    for snapshot in snapshots:
        files = dict(files)
        for name, entry in snapshot["files"].items():
            if entry is None:
                del files[name]
            else:
                files[name] = File(base64.b64decode(entry["data"]), bool(entry["mode"] & 0o100))
        states.append(MappingProxyType(files))
    return states


def _touched_in(snapshots: list[Snapshot]) -> frozenset[str]:
    return frozenset(name for snapshot in snapshots for name in snapshot["touched"])


def _timeline(
    stream: Stream,
    firings: list[Firing],
    evidence: Evidence,
    states: list[Files],
    script: Sequence[Step],
) -> tuple[Moment, ...]:
    call_ids = {item.use["id"] for item in stream.items if isinstance(item, PendingCall)}
    moments: list[Moment] = []
    for item in stream.items:
        if isinstance(item, PendingCall):
            own = [firing for firing in firings if firing.call_id == item.use["id"]]
            call = _call(item, own, evidence, states, script)
            moments.append(replace(call, user_approved=stream.approvals.get(call.id)))
        elif isinstance(item, Firing):
            moments += [] if item.call_id in call_ids else item.hook_runs()
        elif isinstance(item, dict):
            unstreamed = _heard_of_only(item, call_ids, evidence, script)
            moments += [_call(call, [], evidence, states, script) for call in unstreamed]
            outcome = (item["code"], item["stdout"], item["stderr"], states[item["snapshot"]])
            limited = (item["overran"], tuple(item["left_running"]), item["began"], item["ended"])
            moments.append(ShellRun(item["line"], item["stdin"], *outcome, *limited))
        else:
            moments.append(item)
    return tuple(moments)


def _heard_of_only(
    shell: Message, streamed: set[str], evidence: Evidence, script: Sequence[Step]
) -> Iterator[PendingCall]:
    """The calls of a `Program` that no tap reported. One that the script repeats is given once."""
    requests, given = evidence["requests"], set()
    in_programs = {at for at, turn in enumerate(turns(script)) if isinstance(turn[0], Program)}
    for asked in requests:
        is_its_own = asked["turn"] in in_programs and shell["began"] <= asked["at"] <= shell["at"]
        step = _scripted(script, asked) if is_its_own and asked["reply"] == "call" else None
        if step and id(step) not in given:
            given.add(id(step))
            if asked["call_id"] not in streamed:
                yield call_as_heard(step.tool, asked, requests)


def _call(
    call: PendingCall,
    firings: list[Firing],
    evidence: Evidence,
    states: list[Files],
    script: Sequence[Step],
) -> ToolCall:
    requests = evidence["requests"]
    at = [request["call_id"] for request in requests].index(call.use["id"])
    asked = requests[at]
    same_thread = (asked["kind"], asked["turn"])
    following = next((r for r in requests[at + 1 :] if (r["kind"], r["turn"]) == same_thread), None)
    start = asked["snapshot"]
    end = following["snapshot"] if following else start + 1
    return ToolCall(
        id=call.use["id"],
        tool=call.use["name"],
        input=MappingProxyType(asked["call_input"] or {}),
        outcome=claims.outcome_of(call.outcome, call.use["id"], evidence),
        result=call.result,
        told=following["news"] if following else "",
        hooks=tuple(hook for firing in firings for hook in firing.hook_runs()),
        stdin=next((f.stdin for f in firings if f.event == "PreToolUse" and f.stdin), ""),
        before=states[start],
        after=states[end],
        remote_moved=any(s["remote_moved"] for s in evidence["snapshots"][start + 1 : end + 1]),
        in_subagent=call.in_subagent,
        touched=_touched_in(evidence["snapshots"][start + 1 : end + 1]),
        step=_scripted(script, asked),
    )


def _scripted(script: Sequence[Step], request: Request) -> Call | None:
    replies: Sequence[Step] = turns(script)[request["turn"]][1]
    call = None
    for index in request["place"]:
        if isinstance(reply := replies[index], Call):
            call, replies = reply, reply.replies
    return call


def _request(raw: Request) -> ModelRequest:
    return ModelRequest(
        kind=raw["kind"],
        turn=raw["turn"],
        model=raw["model"],
        tools=tuple(raw["tools"]),
        effort=raw["effort"],
        text=raw["text"],
        news=raw["news"],
        tokens=tuple(raw["tokens"]),
        at=raw["at"],
        session=raw["session"],
        reply=raw["reply"],
        caps=raw["caps"],
        results=tuple(raw["results"].values()),
    )


def _loaded(listing: Message | None) -> tuple[LoadedHook, ...] | None:
    if listing is None:
        return None
    return tuple(
        LoadedHook(
            event=hook["event"],
            matcher=hook.get("matcher", ""),
            source=hook["source"],
            config=MappingProxyType(
                hook.get("editable", {}).get("config")
                or {"type": hook["type"], "command": hook.get("commandText", "")}
            ),
            disabled=hook.get("disabled", False),
        )
        for hook in listing["hooks"]
        if MARK not in hook.get("commandText", "")
    )
