"""The result of grading one exercise."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from hookschool.harness import Run

# `error` is the course's own fault, never the learner's.
Status = Literal["passed", "failed", "not_started", "error"]
# The form of a report in a notebook's outputs that programs read.
REPORT_TYPE = "application/vnd.hookschool.report+json"


@dataclass(frozen=True)
class Verdict:
    """One criterion's result. In `detail`, backticks mark code and all else is plain text."""

    text: str
    passed: bool
    detail: str = ""
    skipped: bool = False
    control: bool = False
    mistake: str = ""  # the diagnosis's name for the cause, if it found one
    share: float | None = None  # of a failed criterion's inputs that were right, if counted
    hidden: bool = False

    @property
    def credit(self) -> float:
        if self.passed:
            return 1.0
        if self.share is not None:
            return self.share
        return 0.5 if self.control else 0.0

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "passed": None if self.skipped else self.passed}


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    status: Status
    criteria: tuple[Verdict, ...]
    error: str = ""
    runs: tuple[Run, ...] = field(default=(), repr=False, compare=False)
    traceback: str = field(default="", repr=False, compare=False)  # for the grader's author alone
    hidden_worth: float = 0.0  # the share of the score that its hidden criteria decide
    recalled: bool = field(default=False, repr=False, compare=False)  # not run this time

    @property
    def score(self) -> float:
        """How much of the job was done, times how much of what worked before still does.

        So a hook that never fires earns nothing, and neither does one that blocks everything.
        """
        shown = self._score_of([verdict for verdict in self.criteria if not verdict.hidden])
        return shown + self.hidden_worth * (self.hidden_score - shown)

    @property
    def hidden_score(self) -> float:
        """Every control counts here too, or blocking everything would earn the hidden part."""
        has_own_job = any(v.hidden and not v.control for v in self.criteria)
        return self._score_of([v for v in self.criteria if v.control or v.hidden == has_own_job])

    def _score_of(self, verdicts: list[Verdict]) -> float:
        if self.status not in ("passed", "failed"):
            return 0.0
        done = [verdict.credit for verdict in verdicts if not verdict.control]
        kept = [verdict.credit for verdict in verdicts if verdict.control]
        return sum(done) / len(done) * math.prod(kept) if done else 0.0

    @property
    def hidden_part(self) -> "Report":
        """To show once grades are published."""
        criteria = tuple(verdict for verdict in self.criteria if verdict.hidden)
        is_met = self.status == "failed" and all(verdict.passed for verdict in criteria)
        return Report(self.id, self.title, "passed" if is_met else self.status, criteria)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "status": self.status,
            "score": self.score,
            "error": self.error,
            "criteria": [verdict.as_json() for verdict in self.criteria],
        }
