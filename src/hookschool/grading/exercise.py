"""An exercise: its task, its hints and the criteria that it is graded on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hookschool.grading.picker import Picker
from hookschool.harness import Scenario

# A check takes an Attempt, and fails by raising Failure. It may return a note for beside its tick.
Check = Callable[..., str | None]


@dataclass(frozen=True)
class Criterion:
    text: str
    check: Check
    control: bool
    needs: Sequence[Check]


@dataclass(frozen=True)
class Checklist:
    criteria: list[Criterion] = field(default_factory=list, init=False)

    def passes_when(
        self, text: str, *, control: bool = False, needs: Sequence[Check] = ()
    ) -> Callable[[Check], Check]:
        """Add a criterion.

        A `control` is one that doing nothing would meet. It earns nothing, and failing it scales
        the score down. One that `needs` others is skipped until they pass.
        """
        if not isinstance(text, str):
            raise TypeError('a criterion needs its text, as in `@exercise.passes_when("...")`')
        if not all(any(needed is each.check for each in self.criteria) for needed in needs):
            raise ValueError("`needs` has to list the functions of earlier criteria")

        def add(check: Check) -> Check:
            self.criteria.append(Criterion(text, check, control, needs))
            return check

        return add


@dataclass(frozen=True)
class Exercise(Checklist):
    title: str
    task: str  # Markdown
    hints: Sequence[str]
    # The runs that the criteria will ask for. They are made first, side by side.
    scenarios: Sequence[Scenario] = ()
    # Files of the starter that are not the learner's to change. Runs get the originals.
    supplied: Sequence[str] = ()
    # The surroundings for `hookschool live`, where they are not those of the first scenario.
    live: Scenario | None = None

    @property
    def surroundings(self) -> Scenario:
        """Where a learner tries an answer by hand."""
        return self.live or next(iter(self.scenarios), Scenario([]))

    def __post_init__(self) -> None:
        if not (isinstance(self.title, str) and isinstance(self.task, str)):
            raise TypeError("`title` and `task` have to be text")
        for name, kind in {"hints": str, "supplied": str, "scenarios": Scenario}.items():
            items = getattr(self, name)
            if not isinstance(items, list | tuple) or not all(isinstance(i, kind) for i in items):
                raise TypeError(f"`{name}` has to be a list of {kind.__name__}")


@dataclass(frozen=True)
class Hidden(Checklist):
    """Criteria that students are not given. In a family, each takes the attempt and the plan."""

    worth: float  # their share of the exercise's points
    # In a family: makes more inputs from the plan and a `Picker`, whose choices follow from the
    # assignment's secret. The criteria then take what it returns, in place of the plan.
    draw: Callable[[Any, Picker], object] | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.worth, float) and 0 < self.worth < 1):
            raise ValueError("`worth` has to be a share between 0 and 1, such as 0.25")
        if not (self.draw is None or callable(self.draw)):
            raise TypeError("`draw` has to be a function of the plan and a picker")
