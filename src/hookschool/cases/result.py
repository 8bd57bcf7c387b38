"""The verdict on a case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from hookschool.cases.case import Case
from hookschool.harness import Fate, Run
from hookschool.knowledge.secret_values import Mask
from hookschool.project import Finding, Handler, Project


@dataclass(frozen=True, repr=False)
class Result:
    case: Case
    run: Run | None = None  # with the real project's paths; None if it could not be made
    outcome: Fate | None = None
    problems: tuple[str, ...] = ()  # how the run differs from what the case expects
    findings: tuple[Finding, ...] = ()  # why, with the root cause first
    no_verdict: str | None = None  # why it neither passed nor failed
    told: str = ""  # all that reached the model
    shown: str = ""  # all that reached the user
    seconds: float = 0.0
    mask: Mask = field(default_factory=Mask)  # for whatever is shown of `run`, `told` and `shown`

    def __repr__(self) -> str:
        reasons = [self.no_verdict] if self.no_verdict else self.problems
        return f"<{self.case.name}: {' '.join(reasons) or 'passed'}>"

    @property
    def passed(self) -> bool:
        return not self.problems and not self.no_verdict

    @property
    def failed(self) -> bool:
        return bool(self.problems) and not self.no_verdict

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.case.name,
            "line": self.case.line,
            "passed": None if self.no_verdict else self.passed,
            "outcome": self.outcome,
            "no_verdict": self.no_verdict,
            "problems": list(self.problems),
            "findings": [
                {"boundary": f.boundary, **f.place._asdict(), "problem": f.problem, "fix": f.fix}
                for f in self.findings
            ],
        }


def unreached(project: Project, results: Sequence[Result]) -> list[Handler]:
    """The handlers that ran in no case."""
    hooks = {
        (hook.event, hook.subject, hook.kind, hook.command): hook
        for result in results
        for hook in (result.run.hooks if result.run else ())
    }
    reached = {_identity(each) for each in map(project.handler_of, hooks.values()) if each}
    return [handler for handler in project.handlers if _identity(handler) not in reached]


def _identity(handler: Handler) -> tuple[str, ...]:
    """Claude Code runs a handler once, however many layers have it."""
    return handler.event, handler.matcher, handler.command, str(handler.source)
