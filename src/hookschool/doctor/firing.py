"""Fire every listed hook, and see whether it ran and who heard it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hookschool.cases import Case, Result
from hookschool.diagnosis import Expectation, Finding, explain, utterances
from hookschool.doctor.probe import MODEL_KINDS
from hookschool.doctor.sample_calls import CannotFire
from hookschool.doctor.sample_cases import case_for
from hookschool.harness import HookRun
from hookschool.project import Handler, Project, covers


@dataclass(frozen=True)
class Firing:
    """One handler's turn. Until its case has been run, it has neither a hook nor a reason."""

    handler: Handler
    case: Case | None = None  # None if the doctor knows no way to fire it
    result: Result | None = None
    hook: HookRun | None = None
    why_not: str | None = None  # why it did not run, or why its run shows nothing

    @property
    def heard_by(self) -> list[str] | None:
        """None if the record does not show it."""
        run, hook = self.result.run if self.result else None, self.hook
        if run is None or hook is None or not hook.output_known or hook.kind in MODEL_KINDS:
            return None
        return sorted({each.audience for each in utterances(run, hook)} - {"nobody"})

    @property
    def is_unsettled(self) -> bool:
        """It was tried, and that gave no verdict."""
        return self.case is not None and self.why_not is not None

    def findings(self, project: Project) -> list[Finding]:
        result = self.result
        if result is None or result.run is None or result.no_verdict:
            return []
        if self.hook is None:  # the made-up case may be to blame, and not the matcher
            return [each for each in result.findings if each.boundary not in ("match", "logic")]
        # Nobody has said that it is a guard, so it may run in the background or end the turn.
        cleanly = Expectation("run_cleanly", hooks=[self.hook])
        return [*result.findings, *explain(cleanly, result.run, project)]

    def as_json(self) -> dict[str, Any]:
        return {
            "ran": self.hook is not None,
            "exit_code": self.hook.exit_code if self.hook else None,
            "heard_by": self.heard_by,
            "note": self.why_not,
        }


def plan_firings(project: Project, skipped: Sequence[Handler] = ()) -> list[Firing]:
    """One for each handler, in the listing's order."""
    firings = []
    for handler in project.handlers:
        try:
            if handler in skipped:
                raise CannotFire("it was left out with --skip")
            firings.append(Firing(handler, case_for(project, handler)))
        except CannotFire as reason:
            firings.append(Firing(handler, why_not=str(reason)))
    return firings


def cases_of(firings: Sequence[Firing]) -> list[Case]:
    """Handlers with equal cases share a run."""
    return list({repr(each.case): each.case for each in firings if each.case}.values())


def with_its_result(project: Project, firing: Firing, results: Sequence[Result]) -> Firing:
    if firing.case is None:
        return firing
    result = next(each for each in results if each.case == firing.case)
    hooks = result.run.hooks if result.run else ()
    hook = next((each for each in hooks if _is_from(firing.handler, each, project)), None)
    why_not = result.no_verdict or (None if hook else _why_silent(firing.handler, result))
    return replace(firing, result=result, hook=hook, why_not=why_not)


def _is_from(handler: Handler, hook: HookRun, project: Project) -> bool:
    """Claude Code runs equal handlers once, and that counts for each of them."""
    named = project.handler_of(hook)
    return (
        named is not None
        and (named.event, named.command) == (handler.event, handler.command)
        and named.source.plugin_root == handler.source.plugin_root
        and (named is handler or covers(handler.matcher, hook.subject))
    )


def _why_silent(handler: Handler, result: Result) -> str:
    hooks = result.run.hooks if result.run else ()
    if result.run and result.run.trouble:
        return result.run.trouble
    if first := next(
        (each for each in hooks if each.refused and each.event != handler.event), None
    ):
        return f"a {first.event} hook blocked the made-up case first"
    if any(each.event == handler.event and not each.command for each in hooks):
        return "a hook ran, and Claude Code does not say which"
    if handler.event == "PermissionRequest" and result.outcome == "allow":
        return "the made-up call needed nobody's approval"
    return "Claude Code did not start it for the made-up case"


def needs_a_model(firing: Firing) -> bool:
    return firing.hook is not None and firing.hook.kind in MODEL_KINDS
