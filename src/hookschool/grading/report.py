"""The result of grading one exercise."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from hookschool.harness import Run

# `error` is the course's own fault, never the learner's.
Status = Literal["passed", "failed", "not_started", "error"]


@dataclass(frozen=True)
class Verdict:
    """One criterion's result. In `detail`, backticks mark code and all else is plain text."""

    text: str
    passed: bool
    detail: str = ""
    skipped: bool = False
    control: bool = False
    mistake: str = ""  # the diagnosis's name for the cause, if it found one


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    status: Status
    criteria: tuple[Verdict, ...]
    error: str = ""
    runs: tuple[Run, ...] = field(default=(), repr=False, compare=False)

    @property
    def score(self) -> float:
        """The share of criteria met, from 0 to 1. Meeting only controls earns nothing."""
        met = [verdict for verdict in self.criteria if verdict.passed]
        earned = self.status in ("passed", "failed") and any(not each.control for each in met)
        return len(met) / len(self.criteria) if earned else 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "status": self.status,
            "score": self.score,
            "error": self.error,
            "criteria": [asdict(verdict) for verdict in self.criteria],
        }
