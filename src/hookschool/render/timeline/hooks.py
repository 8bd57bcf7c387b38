"""The rows for one event's hooks: what they were sent, what they answered, and who heard it."""

import json
from collections.abc import Iterator, Sequence

from hookschool.diagnosis import Utterance, utterances
from hookschool.harness import HookRun, Run, ToolCall
from hookschool.render.excerpts import both_ends, clip, gist, pretty
from hookschool.render.timeline.lanes import CLAUDE_CODE, MODEL, SUBAGENT, USER, Lanes
from hookschool.render.timeline.rows import Details, Row


def ending_of(hook: HookRun) -> str:
    if hook.outcome == "cancelled":
        return "ended with the session" if hook.background else "timed out"
    if hook.outcome == "unfinished":
        return "no answer"
    if hook.exit_code is not None:
        return f"exit {hook.exit_code}"
    if hook.status:
        return f"http {hook.status}"
    if hook.kind in ("prompt", "agent"):
        return f"{hook.kind}, ok: {json.dumps(hook.answer.get('ok'))}"
    return hook.outcome if hook.kind == "callback" else f"{hook.kind}, {hook.outcome}"


def exchange(run: Run, lanes: Lanes, hooks: Sequence[HookRun]) -> Iterator[Row]:
    """For hooks that ran side by side, on the same payload."""
    first = hooks[0]
    heading = "payload on stdin" if any(hook.kind == "command" for hook in hooks) else "payload"
    yield Row(
        CLAUDE_CODE,
        tuple(dict.fromkeys(map(lanes.of, hooks))),
        first.event,
        details=((heading, pretty(first.stdin) or "(not recorded)"),),
    )
    for hook in hooks:
        unheard = [each for each in utterances(run, hook) if each.audience == "nobody"]
        remarks = (
            "" if lanes.of(hook).is_script else gist(hook.command),
            f"nobody is shown its {_channels(unheard)}" if unheard else "",
        )
        yield Row(
            lanes.of(hook),
            (CLAUDE_CODE,),
            _answer_of(hook),
            note="; ".join(filter(None, remarks)),
            tone="stop" if hook.refused else "plain" if hook.outcome == "success" else "warn",
            details=_details_of(hook),
            dashed=hook.background,
        )


def passed_on(
    run: Run, lanes: Lanes, hooks: Sequence[HookRun], call: ToolCall | None = None
) -> Iterator[Row]:
    """The hooks' words that reached somebody, but for those in a notice or the call's result."""
    for hook in hooks:
        in_subagent = call.in_subagent if call else hook.event.startswith("Subagent")
        for said in utterances(run, hook):
            if said.audience == "nobody" or _has_a_row(said, run, call):
                continue
            model = SUBAGENT if in_subagent else MODEL
            source = f"{_channels([said])} from {lanes.of(hook).name}"
            remarks = (source, "later" * hook.background, "only its start" * (not said.whole))
            is_long = gist(said.text) != said.text
            yield Row(
                CLAUDE_CODE,
                (USER if said.audience == "user" else model,),
                "message",
                code=gist(said.text),
                note=", ".join(filter(None, remarks)),
                details=((said.channel, both_ends(said.text)),) if is_long else (),
                dashed=hook.background,
            )


def _has_a_row(said: Utterance, run: Run, call: ToolCall | None) -> bool:
    if said.audience == "user" and any(said.text in notice.text for notice in run.notices):
        return True
    if call is None or said.text not in call.result:
        return False
    return not call.ran or "ToolOutput" in said.channel


def _channels(said: Sequence[Utterance]) -> str:
    keys = (each.channel.removeprefix("hookSpecificOutput.") for each in said)
    return gist(" and ".join(dict.fromkeys(keys)))


def _answer_of(hook: HookRun) -> str:
    decision = hook.specific.get("permissionDecision") or hook.answer.get("decision")
    if hook.event == "PermissionRequest" and isinstance(hook.specific.get("decision"), dict):
        decision = hook.specific["decision"].get("behavior")
    parts = (
        ending_of(hook),
        f"JSON: {gist(str(decision))}" if decision else "",
        "continue: false" * hook.ends_the_turn,
        "new input" * (hook.rewrite is not None),
        "output rejected" * hook.rejected,
        "async" * hook.background,
    )
    return ", ".join(filter(None, parts))


def _details_of(hook: HookRun) -> Details:
    nothing = "(empty)" if hook.output_known else "(Claude Code does not report it for this event)"
    stdout, stderr = both_ends(hook.stdout) or nothing, both_ends(hook.stderr) or nothing
    handler = clip(hook.command) or "(Claude Code does not say which)"
    if hook.kind != "command":
        return ("handler", handler), ("answer", stdout), ("error", stderr)
    code = "none" if hook.exit_code is None else str(hook.exit_code)
    return ("command", handler), ("exit code", code), ("stdout", stdout), ("stderr", stderr)
