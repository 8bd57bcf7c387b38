"""Put a project's hooks, their runs and all findings together, with the root cause first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hookschool.cases import Result, unreached
from hookschool.diagnosis import Finding, survey
from hookschool.doctor.firing import Firing, needs_a_model, with_its_result
from hookschool.doctor.probe import NO_MODEL, Probe
from hookschool.knowledge.secret_values import Mask
from hookschool.project import Handler, Project, not_examined, why_off
from hookschool.testing.costs import Costs
from hookschool.testing.stand_in.mentions import mask_for


@dataclass(frozen=True)
class Checkup:
    project: Project
    probes: tuple[Probe, ...] = ()
    firings: tuple[Firing, ...] = ()  # one for each handler, or none

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        found: dict[object, Finding] = {}
        for finding in (
            *(each for probe in self.probes for each in probe.findings(self.project)),
            *(each for probe in self.probes for each in probe.result.findings),
            *survey(self.project),
            *(each for firing in self.firings for each in firing.findings(self.project)),
        ):
            found.setdefault((finding.kind, finding.place), finding)
        return tuple(found.values())

    @cached_property
    def mask(self) -> Mask:
        return mask_for(self.project)

    @cached_property
    def costs(self) -> Costs:
        results = [*(each.result for each in self.probes), *(each.result for each in self.firings)]
        return Costs(self.project, filter(None, results))

    @property
    def probe(self) -> Probe | None:
        """The first that went wrong, so that a reader of this one alone misses nothing."""
        return min(self.probes, key=lambda probe: probe.result.passed, default=None)

    @property
    def is_unsettled(self) -> bool:
        """Something was tried, and gave no verdict."""
        return any(probe.note for probe in self.probes) or any(
            firing.is_unsettled for firing in self.firings
        )

    @property
    def exit_code(self) -> int:
        if self.findings or any(probe.result.failed for probe in self.probes):
            return 1
        return 2 if self.is_unsettled else 0

    @property
    def not_tried(self) -> list[str]:
        unread = "Any policy that comes from MDM or a server."
        return [*self._not_run(), *not_examined(self.project), unread]

    def _not_run(self) -> Iterator[str]:
        handlers = self.project.handlers
        if self.firings:
            for firing in (each for each in self.firings if each.why_not):
                handler, reason = firing.handler, str(firing.why_not).removesuffix(".")
                yield f"The {handler.event} hook at {handler.place()}: {reason}."
            if any(map(needs_a_model, self.firings)):
                yield NO_MODEL
            yield "Whether each hook decides rightly: it saw one made-up event. Cases show that."
        elif self.probes:
            yield "Any other call."
            if idle := unreached(self.project, [probe.result for probe in self.probes]):
                yield f"The hooks that were not reached ({len(idle)}). `--fire` runs each one."
        elif handlers:
            yield "No hook was run, and most faults show only in a run. `--fire` runs each one."

    def as_json(self) -> dict[str, Any]:
        findings = [
            {"boundary": f.boundary, **f.place._asdict(), "problem": f.problem, "fix": f.fix}
            for f in self.findings
        ]
        hooks = [self._hook_json(cost.handler) | cost.as_json() for cost in self.costs.hooks]
        for hook, firing in zip(hooks, self.firings, strict=False):
            hook["fired"] = firing.as_json()
        whole = {
            "hooks": hooks,
            "findings": findings,
            "probe": self.probe.as_json() if self.probe else None,
            "probes": [probe.as_json() for probe in self.probes],
            "not_tried": self.not_tried,
        }
        return {key: self.mask.within(value) for key, value in whole.items()}

    def _hook_json(self, handler: Handler) -> dict[str, Any]:
        return {
            "event": handler.event,
            "matcher": handler.matcher,
            "type": handler.config.get("type"),
            "command": handler.command,
            **handler.place()._asdict(),
            "source": str(handler.source),
            "off": why_off(self.project, handler),
            "fired": None,
        }


def examine(
    project: Project, results: Sequence[Result] = (), firings: Sequence[Firing] = ()
) -> Checkup:
    """`results` are those of the firings' cases, and any others are probes."""
    made_up = [firing.case for firing in firings]
    return Checkup(
        project,
        tuple(Probe(result) for result in results if result.case not in made_up),
        tuple(with_its_result(project, firing, results) for firing in firings),
    )
