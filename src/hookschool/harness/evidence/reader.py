"""Turn a worker's raw evidence into the record of the run."""

import base64
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence import trouble
from hookschool.harness.evidence.hook_log import CommandNames, Firing
from hookschool.harness.evidence.stream import Message, PendingCall, Stream
from hookschool.harness.evidence.unstreamed import with_unstreamed_hooks
from hookschool.harness.files import File, Files
from hookschool.harness.record import LoadedHook, ModelRequest, Moment, Run, ShellRun, ToolCall
from hookschool.harness.scenario import Scenario
from hookschool.harness.worker.observer import MARK


def read_evidence(evidence: dict[str, Any], given: Files, scenario: Scenario) -> Run:
    names = CommandNames(evidence["debug_log"])
    log = with_unstreamed_hooks(evidence)
    stream = Stream(log, names)
    states = states_of(evidence["snapshots"])
    errors = stream.answers.get("get_settings", {}).get("errors", [])
    run = Run(
        scenario=scenario,
        given=MappingProxyType(given),
        files=states[-1],
        timeline=_timeline(stream, names, evidence, states),
        requests=tuple(map(_request, evidence["requests"])),
        loaded=_loaded(stream.answers.get("get_hooks_listing")),
        settings_errors=tuple(
            (error.get("file", ""), ": ".join(filter(None, (error.get("path"), error["message"]))))
            for error in errors
        ),
        mcp_servers=MappingProxyType(stream.mcp_servers),
        debug_log=evidence["debug_log"],
        service_output=evidence["service_output"],
        trouble=None,
    )
    run = replace(run, trouble=trouble.describe(run, evidence["trouble"]))
    if evidence["unplayed"] and not _has_cause_to_end_early(run):
        last_words = run.endings[-1].text if run.endings else ""
        raise HarnessError(f"The run ended before its script did. {last_words}".strip())
    return run


def _has_cause_to_end_early(run: Run) -> bool:
    capped = any(ending.subtype.startswith("error_max") for ending in run.endings)
    judged = any(request.kind.endswith("_hook") for request in run.requests)
    spoke = any(hook.exit_code == 2 or hook.answer for hook in run.hooks)
    return bool(run.trouble or capped or judged or spoke)


def states_of(snapshots: list[Message]) -> list[Files]:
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


def _timeline(
    stream: Stream, names: CommandNames, evidence: dict[str, Any], states: list[Files]
) -> tuple[Moment, ...]:
    firings = [item for item in stream.items if isinstance(item, Firing)]
    call_ids = {item.use["id"] for item in stream.items if isinstance(item, PendingCall)}
    moments: list[Moment] = []
    for item in stream.items:
        if isinstance(item, PendingCall):
            own = [firing for firing in firings if firing.call_id == item.use["id"]]
            moments.append(_call(item, own, names, evidence, states))
        elif isinstance(item, Firing):
            moments += [] if item.call_id in call_ids else item.hook_runs(names)
        elif isinstance(item, dict):
            outcome = (item["code"], item["stdout"], item["stderr"], states[item["snapshot"]])
            moments.append(ShellRun(item["line"], item["stdin"], *outcome))
        else:
            moments.append(item)
    return tuple(moments)


def _call(
    call: PendingCall,
    firings: list[Firing],
    names: CommandNames,
    evidence: dict[str, Any],
    states: list[Files],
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
        input=MappingProxyType(asked["call_input"]),
        outcome=call.outcome,
        result=call.result,
        told=following["news"] if following else "",
        hooks=tuple(hook for firing in firings for hook in firing.hook_runs(names)),
        stdin=next((f.stdin for f in firings if f.event == "PreToolUse" and f.stdin), ""),
        before=states[start],
        after=states[end],
        remote_moved=any(s["remote_moved"] for s in evidence["snapshots"][start + 1 : end + 1]),
        in_subagent=call.in_subagent,
    )


def _request(raw: Message) -> ModelRequest:
    return ModelRequest(
        kind=raw["kind"],
        turn=raw["turn"],
        model=raw["model"],
        tools=tuple(raw["tools"]),
        effort=raw["effort"],
        text=raw["text"],
        news=raw["news"],
        tokens=(raw["tokens"][0], raw["tokens"][1]),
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
