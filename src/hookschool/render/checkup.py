"""The doctor's report as text."""

import json
from collections.abc import Iterator, Sequence
from textwrap import indent

from hookschool.diagnosis.project import Handler, Project
from hookschool.diagnosis.settings import why_off
from hookschool.doctor import Checkup
from hookschool.doctor.checkup import NO_MODEL
from hookschool.harness import HookRun
from hookschool.render.steps import clip, ending_of, gist
from hookschool.render.words import visible

_BOUNDARIES = {
    "settings": "settings loaded",
    "match": "event matched",
    "execution": "command ran",
    "output": "output accepted",
}
_OUTCOMES = {
    "block": "The hooks block this call",
    "ask": "The hooks put this call to the user",
    "allow": "The hooks let this call through",
    None: "The hooks gave no answer",
}


def handlers_text(project: Project, handlers: Sequence[Handler]) -> str:
    lines = []
    for handler in handlers:
        kind, off = handler.config.get("type"), why_off(project, handler)
        filters = [
            handler.matcher or "*",
            *(f"if {v}" for k, v in handler.config.items() if k == "if"),
        ]
        lines.append(f"  {handler.event} [{', '.join(filters)}]  {handler.place()}")
        lines.append(
            f"      {'' if kind == 'command' else f'{kind}: '}{clip(handler.command, 500)}"
        )
        lines += [f"      OFF: {off}"] * bool(off)
    return visible("\n".join(lines))


def checkup_text(checkup: Checkup) -> str:
    project = checkup.project
    listing = handlers_text(project, project.handlers)
    parts = [
        f"Hooks for {project.root}:\n{listing}" if listing else f"{project.root} has no hooks."
    ]
    if checkup.probe:
        parts.append("\n".join(_probe_lines(checkup)))
    for number, finding in enumerate(checkup.findings, 1):
        where = f" at {finding.place}" if finding.place.file else ""
        body = indent(f"{finding.problem}\n{finding.fix}", "  ")
        parts.append(f"✗ Finding {number} ({finding.boundary}){where}\n{body}")
    if not checkup.findings:
        parts.append("✓ Nothing found." if checkup.probe else "✓ The files show nothing wrong.")
    return visible("\n\n".join(parts))


def _probe_lines(checkup: Checkup) -> Iterator[str]:
    assert checkup.probe is not None
    assert checkup.question is not None
    call = checkup.probe.call
    yield f"Asked Claude Code about: {checkup.question.tool} {gist(checkup.question.subject)}"
    if call and call.payload:
        yield "  payload:\n" + indent(
            json.dumps(call.payload, indent=2, ensure_ascii=False), "    "
        )
    for hook in sorted(call.hooks if call else (), key=lambda hook: hook.command):
        yield from _answer_lines(hook)
    yield ""
    yield from _boundary_lines(checkup, fired=bool(call and call.hooks))
    wanted = "" if checkup.expected is None else f" (expected: {checkup.expected})"
    mark = "✓" if checkup.as_expected and checkup.probe.outcome else "✗"
    yield f"{mark} {_OUTCOMES[checkup.probe.outcome]}{wanted}. The call itself was not made."


def _answer_lines(hook: HookRun) -> Iterator[str]:
    if hook.kind in ("prompt", "agent"):
        yield f"  {hook.kind} handler: {NO_MODEL}"
        return
    yield f"  {gist(hook.command) or 'a hook'} → {ending_of(hook)}"
    for name, text in (("stdout", hook.stdout), ("stderr", hook.stderr)):
        if text.strip():
            yield indent(f"{name}: {clip(text)}", "    ")


def _boundary_lines(checkup: Checkup, fired: bool) -> Iterator[str]:
    failed = checkup.findings[0].boundary if checkup.findings else None
    reached = True
    for boundary, words in _BOUNDARIES.items():
        if boundary == failed:
            yield f"  ✗ {words}"
            reached = fired and checkup.as_expected and boundary != "execution"
        elif reached and (fired or boundary == "settings"):
            yield f"  ✓ {words}"
        else:
            yield f"  · {words} (not reached)"
