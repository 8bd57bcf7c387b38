"""A run as a list of steps to show, the same for text and HTML."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hookschool.harness import (
    Ending,
    HookRun,
    Moment,
    Notice,
    Prompted,
    Run,
    Said,
    ShellRun,
    ToolCall,
    json_object,
)

MAX_SHOWN = 3000

Tone = Literal["plain", "good", "stop", "warn"]

_DECISIONS: dict[str, tuple[str, Tone]] = {
    "ran": ("✓ ran", "good"),
    "failed": ("! ran and failed", "warn"),
    "blocked": ("⊘ blocked by a hook", "stop"),
    "denied": ("⊘ not permitted", "stop"),
    "rejected": ("! invalid call", "warn"),
    "unfinished": ("… never finished", "warn"),
}
_AFTERWARDS = ("PostToolUse", "PostToolUseFailure")
_FRAME = re.compile(
    r'(?m)^(?P<start>  File "(?P<path>.*)", line \d+, in .*\n(    .*\n)?)(    .*\n)*'
)


@dataclass(frozen=True)
class Step:
    label: str
    text: str = ""
    code: str = ""
    note: str = ""
    tone: Tone = "plain"
    depth: int = 0
    details: tuple[tuple[str, str], ...] = ()  # headings and blocks, shown when it is opened
    output: str = ""  # a block that is always shown


def steps_of(run: Run) -> list[Step]:
    steps = [
        Step("settings", "Claude Code rejected", code=name, note=gist(why), tone="warn")
        for name, why in run.settings_errors
    ]
    steps += [step for moment in _in_order(run) for step in _steps(moment)]
    return (
        [*steps, Step("stopped", run.trouble.replace("`", ""), tone="warn")]
        if run.trouble
        else steps
    )


def _in_order(run: Run) -> list[Moment]:
    """A prompt is sent before the session has started up, but takes effect after."""
    moments = list(run.timeline)
    for at in range(1, len(moments)):
        moment = moments[at]
        starting = isinstance(moment, HookRun) and moment.event == "SessionStart"
        previous = moments[at - 1]
        if starting and isinstance(previous, Prompted) and not previous.text.startswith("/"):
            moments[at - 1], moments[at] = moment, previous
    return moments


def _if_the_learners(frame: re.Match[str]) -> str:
    """Frames inside Python and its packages are noise, and differ from machine to machine."""
    is_foreign = re.search(r"/lib/python3|/site-packages/|/sdk_tap/|^<frozen", frame["path"])
    return "" if is_foreign else frame["start"]


def clip(text: str, limit: int = MAX_SHOWN) -> str:
    text = _FRAME.sub(_if_the_learners, text).rstrip()
    return text if len(text) <= limit else f"{text[:limit]}…"


def both_ends(stream: str) -> str:
    """A long stream without its middle, since the cause of a crash comes last."""
    text, half = clip(stream, len(stream)), MAX_SHOWN // 2
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:half]}\n… {len(text) - MAX_SHOWN:,} characters left out …\n{text[-half:]}"


def gist(text: str) -> str:
    return clip(" ".join(text.split()), 110)


def _pretty(text: str) -> str:
    parsed = json_object(text)
    return clip(json.dumps(parsed, indent=2, ensure_ascii=False) if parsed else text)


def _steps(moment: Moment) -> Iterator[Step]:
    match moment:
        case Prompted(text):
            yield Step("prompt", clip(text, 300))
        case Said(text):
            yield Step("model", clip(text, 300))
        case Notice(text):
            yield Step("notice", clip(text, 300), tone="warn")
        case Ending(subtype=subtype, is_error=is_error, cost=cost):
            yield Step(
                "end", subtype, note=f"${cost:.4f} so far", tone="warn" if is_error else "plain"
            )
        case HookRun():
            yield _hook(moment, depth=0)
        case ToolCall():
            yield from _call(moment)
        case ShellRun():
            yield _shell(moment)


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


def _details_of(hook: HookRun) -> tuple[tuple[str, str], ...]:
    nothing = "(empty)" if hook.output_known else "(Claude Code does not report it for this event)"
    stdout, stderr = both_ends(hook.stdout) or nothing, both_ends(hook.stderr) or nothing
    payload = _pretty(hook.stdin) or "(not recorded)"
    if hook.kind != "command":
        return ("answer", stdout), ("error", stderr), ("payload", payload)
    code = "none" if hook.exit_code is None else str(hook.exit_code)
    return (
        ("exit code", code),
        ("stdout", stdout),
        ("stderr", stderr),
        ("payload on stdin", payload),
    )


def _hook(hook: HookRun, depth: int) -> Step:
    decision = hook.specific.get("permissionDecision") or hook.answer.get("decision")
    if hook.event == "PermissionRequest" and isinstance(hook.specific.get("decision"), dict):
        decision = hook.specific["decision"].get("behavior")
    verdict = f"JSON: {gist(str(decision))}" if decision else ""
    return Step(
        "hook",
        hook.event,
        code=gist(hook.command),
        note=", ".join(filter(None, (ending_of(hook), verdict, "async" * hook.background))),
        tone="stop" if hook.refused else "plain" if hook.outcome == "success" else "warn",
        depth=depth,
        details=_details_of(hook),
    )


def _call(call: ToolCall) -> Iterator[Step]:
    depth = 2 * call.in_subagent
    given = ("input", clip(json.dumps(dict(call.input), indent=2, ensure_ascii=False)))
    subject = gist(call.label.removeprefix(call.tool))
    yield Step("tool call", call.tool, code=subject, depth=depth, details=(given,))
    # Hooks on one event run side by side, so their own order means nothing.
    events = [hook.event for hook in call.hooks]
    hooks = sorted(call.hooks, key=lambda hook: (events.index(hook.event), hook.command))
    yield from (_hook(hook, depth + 1) for hook in hooks if hook.event not in _AFTERWARDS)
    if call.user_approved is not None:
        answer = "yes" if call.user_approved else "no"
        yield Step("user", f"was asked, and said {answer}", depth=depth + 1)
    decision, tone = _DECISIONS[call.outcome]
    effects = ["the remote moved"] * call.remote_moved
    effects += [f"changed {gist(', '.join(call.changed))}"] * bool(call.changed)
    yield Step("decision", decision, note="; ".join(effects), tone=tone, depth=depth + 1)
    yield from (_hook(hook, depth + 1) for hook in hooks if hook.event in _AFTERWARDS)
    if call.outcome != "unfinished":
        result = ("what the model was sent", clip(call.result))
        yield Step(
            "result",
            code=gist(call.result if call.ran else call.reason or call.result),
            note=f"and from a hook: {gist(call.reason)}" if call.ran and call.reason else "",
            depth=depth + 1,
            details=(result, *_feedback(call)),
        )


def _feedback(call: ToolCall) -> list[tuple[str, str]]:
    separate = call.reason and call.reason not in call.result
    return [("and, from a hook", clip(call.reason))] if separate else []


def _shell(shell: ShellRun) -> Step:
    streams = (("stdout", shell.stdout), ("stderr", shell.stderr))
    return Step(
        "shell",
        code=gist(shell.line),
        note=f"exit {shell.exit_code}",
        tone="warn" if shell.exit_code else "plain",
        details=() if shell.stdin is None else (("stdin", _pretty(shell.stdin) or "(empty)"),),
        output="\n".join(f"{name}:\n{both_ends(text)}" for name, text in streams if text.strip()),
    )
