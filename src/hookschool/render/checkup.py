"""The doctor's report as text."""

import json
from collections.abc import Iterator, Sequence
from textwrap import indent

from hookschool.diagnosis import Finding
from hookschool.doctor import Checkup, Firing, Probe
from hookschool.doctor.probe import MODEL_KINDS
from hookschool.harness import HookRun
from hookschool.project import Handler, Project, why_off
from hookschool.render.costs import cost_lines
from hookschool.render.excerpts import clip, gist
from hookschool.render.timeline.hooks import ending_of
from hookschool.render.words import visible

_BOUNDARIES = {
    "settings": "settings loaded",
    "match": "event matched",
    "execution": "command ran",
    "output": "output accepted",
}
_OUTCOMES = {
    "block": "The hooks block this call",
    "ask": "This call is put to the user",
    "allow": "The hooks let this call through",
    "invalid": "A hook rewrites this call into one that fails",
    None: "The hooks gave no answer",
}


def checkup_text(checkup: Checkup) -> str:
    project = checkup.project
    parts = [_listing(checkup) if project.handlers else f"Found no hooks for {project.root}."]
    parts += ["\n".join(_probe_lines(probe, project)) for probe in checkup.probes]
    for number, finding in enumerate(checkup.findings, 1):
        where = f" at {finding.place}" if finding.place.file else ""
        body = indent(f"{finding.problem}\n{finding.fix}", "  ")
        parts.append(f"✗ Finding {number} ({finding.boundary}){where}\n{body}")
    if checkup.exit_code == 2:
        parts.append("! No verdict: something that was tried could not be judged.")
    elif checkup.exit_code == 0:
        ran = checkup.probes or any(firing.hook for firing in checkup.firings)
        parts.append("✓ No fault in what was tried." if ran else "✓ No fault in the files.")
    parts.append("\n".join(["Not tried:", *(f"  {gap}" for gap in checkup.not_tried)]))
    return visible(checkup.mask("\n\n".join(parts)))


def _listing(checkup: Checkup) -> str:
    project = checkup.project
    lines = [f"Hooks for {project.root}:"]
    for number, handler in enumerate(project.handlers):
        lines += _handler_lines(project, handler)
        if checkup.firings:
            lines += (indent(line, " " * 6) for line in _firing_lines(checkup.firings[number]))
        lines += (indent(line, " " * 6) for line in cost_lines(checkup.costs.hooks[number]))
    return "\n".join(lines)


def _handler_lines(project: Project, handler: Handler) -> Iterator[str]:
    kind, source = handler.config.get("type"), handler.source
    rule = f", if {handler.config['if']}" if "if" in handler.config else ""
    yield f"  {handler.event} [{handler.matcher or '*'}{rule}]  {handler.place()}"
    label = "" if kind == "command" else f"{kind}: "
    yield indent(label + clip(handler.command, 500), " " * 6)
    if source.kind != "settings":
        yield f"      from the {source}, in force {source.active}"
    if off := why_off(project, handler):
        yield f"      OFF: {off}"


def _firing_lines(firing: Firing) -> Iterator[str]:
    hook, case = firing.hook, firing.case
    if case is None:
        yield "! not fired (see below)"
    elif hook is None:
        yield f"! not seen to run for {gist(case.name)} (see below)"
    elif hook.kind in MODEL_KINDS:
        yield f"→ ran for {gist(case.name)}, with no real model to answer it"
    else:
        yield f"→ ran for {gist(case.name)} ({ending_of(hook)}); {_audience(firing, hook)}"
        yield from _output_lines(hook, limit=300)


def _audience(firing: Firing, hook: HookRun) -> str:
    if firing.heard_by is None:
        return "Claude Code does not report its output"
    if firing.heard_by:
        return "heard by " + " and ".join(f"the {who}" for who in firing.heard_by)
    if hook.stdout.strip() or hook.stderr.strip():
        return "heard by nobody"
    return "it said nothing"


def _output_lines(hook: HookRun, limit: int) -> Iterator[str]:
    for name, text in (("stdout", hook.stdout), ("stderr", hook.stderr)):
        if text.strip():
            first, *others = clip(text.strip(), limit).split("\n")
            yield "\n    ".join([f"  {name}: {first}", *others])


def _probe_lines(probe: Probe, project: Project) -> Iterator[str]:
    case, call = probe.result.case, probe.call
    subject = f"Bash {case.bash}" if case.bash else f"Write {case.write}"
    yield f"Asked Claude Code about: {gist(subject)}"
    if call and call.payload:
        yield "  payload:"
        yield indent(json.dumps(call.payload, indent=2, ensure_ascii=False), "    ")
    for hook in probe.answers:
        if hook.kind in MODEL_KINDS:
            yield f"  {hook.kind} handler → no real model was asked"
        else:
            yield f"  {gist(hook.command) or 'a hook'} → {ending_of(hook)}"
            yield from (indent(line, "  ") for line in _output_lines(hook, limit=3000))
    yield ""
    if probe.note:
        yield f"! No verdict. {probe.note}"
        return
    yield from _boundary_lines(probe, probe.findings(project))
    outcome = _OUTCOMES[probe.outcome]
    if probe.outcome == "block" and call and call.outcome == "denied":
        outcome = "This call is refused at the permission check"
    wanted = f" (expected: {case.expect})" if case.expect else ""
    harmless = "The call itself was not made." if case.bash else "No real file was written."
    but = ", but there is another fault" if probe.as_expected and not probe.result.passed else ""
    yield f"{'✓' if probe.result.passed else '✗'} {outcome}{wanted}{but}. {harmless}"


def _boundary_lines(probe: Probe, findings: Sequence[Finding]) -> Iterator[str]:
    failed, fired = findings[0].boundary if findings else None, bool(probe.answers)
    reached = True
    for boundary, words in _BOUNDARIES.items():
        if boundary == failed:
            yield f"  ✗ {words}"
            reached = fired and probe.as_expected and boundary != "execution"
        elif reached and (fired or boundary == "settings"):
            yield f"  ✓ {words}"
        else:
            yield f"  · {words} (not reached)"
