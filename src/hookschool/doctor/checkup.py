"""Put a project's hooks, a probe and all findings together, with the root cause first."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from hookschool.diagnosis import CannotExamine, Finding, why_not_stopped, why_stopped
from hookschool.diagnosis.execution import execution_faults
from hookschool.diagnosis.explain import load_faults, refusals_of
from hookschool.diagnosis.finding import Place
from hookschool.diagnosis.merging import racing_rewrites
from hookschool.diagnosis.output import output_faults, reason_faults
from hookschool.diagnosis.project import Handler, Project
from hookschool.diagnosis.settings import why_off
from hookschool.diagnosis.survey import survey
from hookschool.doctor.probe import Probe, Question, probe
from hookschool.harness import ToolCall

Expectation = Literal["block", "allow"]
NO_MODEL = "No real model was asked, so what `prompt` and `agent` handlers would say is unknown."


@dataclass(frozen=True)
class Checkup:
    project: Project
    findings: tuple[Finding, ...]
    question: Question | None = None
    expected: Expectation | None = None
    probe: Probe | None = None

    @property
    def as_expected(self) -> bool:
        return self.expected is None or (
            self.probe is not None and self.probe.outcome == self.expected
        )

    @property
    def needs_a_model(self) -> bool:
        call = self.probe.call if self.probe else None
        return call is not None and any(hook.kind in ("prompt", "agent") for hook in call.hooks)

    def as_json(self) -> dict[str, Any]:
        findings = [
            {"boundary": f.boundary, **f.place._asdict(), "problem": f.problem, "fix": f.fix}
            for f in self.findings
        ]
        hooks = [self._hook_json(handler) for handler in self.project.handlers]
        return {"hooks": hooks, "findings": findings, "probe": self._probe_json()}

    def _hook_json(self, handler: Handler) -> dict[str, Any]:
        return {
            "event": handler.event,
            "matcher": handler.matcher,
            "type": handler.config.get("type"),
            "command": handler.command,
            **handler.place()._asdict(),
            "off": why_off(self.project, handler),
        }

    def _probe_json(self) -> dict[str, Any] | None:
        if self.probe is None:
            return None
        call = self.probe.call
        fields = ("command", "exit_code", "stdout", "stderr")
        return {
            "outcome": self.probe.outcome,
            "expected": self.expected,
            "payload": call.payload if call else None,
            "answers": [
                {"type": hook.kind, **{field: getattr(hook, field) for field in fields}}
                for hook in (call.hooks if call else ())
                if hook.kind not in ("prompt", "agent")
            ],
            "note": NO_MODEL if self.needs_a_model else None,
        }


def examine(
    project: Project, question: Question | None = None, expected: Expectation | None = None
) -> Checkup:
    from_files = survey(project)
    if question is None:
        return Checkup(project, tuple(from_files))
    checkup = Checkup(project, (), question, expected, probe(project, question))
    found: dict[object, Finding] = {}
    for finding in (*_from_the_run(checkup), *from_files):
        found.setdefault((finding.kind, finding.place), finding)
    return replace(checkup, findings=tuple(found.values()))


def _from_the_run(checkup: Checkup) -> list[Finding]:
    project, asked = checkup.project, checkup.probe
    assert asked is not None
    run, call = asked.run, asked.call
    if call is None or asked.outcome is None:
        if not run.trouble:
            raise CannotExamine("A managed hook ended the session before the call was made.")
        stuck = [hook for hook in run.hooks if hook.outcome == "unfinished"]
        handlers = [h for h in project.handlers if h.command and f"`{h.command}`" in run.trouble]
        place = handlers[0].place() if stuck and handlers else Place()
        fix = "Make it finish. Claude Code would wait 600 s for it, and then let the call through."
        return [Finding("execution", "hook is stuck", place, run.trouble, fix)]
    if call.outcome == "rejected":
        raise CannotExamine(f"Claude Code refuses this call before any hook: {call.result}")
    if checkup.as_expected:
        return _faults_in_passing(project, call) + load_faults(project, run)
    if checkup.expected == "allow":
        return _causes_only(why_stopped(run, call, project))
    if asked.outcome == "ask" or checkup.needs_a_model:
        return [*_faults_in_passing(project, call), _undecided(project, call, asked.outcome)]
    return _causes_only(why_not_stopped(run, call, project))


def _faults_in_passing(project: Project, call: ToolCall) -> list[Finding]:
    """What is plainly broken, even though the outcome was the one wanted."""
    awaited = [hook for hook in call.hooks if not hook.background]
    refusals = [hook for hook in refusals_of(call) if hook in awaited]
    found = list(racing_rewrites(project, awaited))
    for hook in awaited:
        faults = list(execution_faults(project, hook)) if hook.outcome != "success" else []
        if hook in refusals and not hook.words:
            faults += reason_faults(project, hook)
        found += _causes_only([*faults, *output_faults(project, hook)])
    return found


def _causes_only(findings: list[Finding]) -> list[Finding]:
    """A script that could not run also exits with the wrong code, which is no second fault."""
    echoes = ("exit code other than 2", "crash that looks like a block", "hook not registered")
    return findings[:1] + [finding for finding in findings[1:] if finding.kind not in echoes]


def _undecided(project: Project, call: ToolCall, outcome: str) -> Finding:
    if outcome == "ask":
        hooks = refusals_of(call)
        problem = "A hook answers `ask`, so the user could still approve the call."
        fix = "To block it, answer `deny`."
    else:
        hooks = [hook for hook in call.hooks if hook.kind in ("prompt", "agent")]
        problem = f"Nothing but a model's judgement could block this call. {NO_MODEL}"
        fix = "Put a rule that must always hold in a command hook."
    handler = project.handler_of(hooks[0]) if hooks else None
    return Finding("logic", "not blocked", handler.place() if handler else Place(), problem, fix)
