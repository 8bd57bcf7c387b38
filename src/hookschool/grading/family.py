"""A family: one kind of exercise, whose particulars a seed picks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from hookschool.grading.exercise import Exercise
from hookschool.grading.picker import Picker
from hookschool.harness import Changes

_Plan = TypeVar("_Plan")


@dataclass(frozen=True)
class Family(Generic[_Plan]):
    """`draw` makes every choice and returns them as a plan. All else is built from that plan."""

    title: str
    draw: Callable[[Picker], _Plan]
    starter: Callable[[_Plan], Changes]
    exercise: Callable[[_Plan], Exercise]
    # The lessons that it gives practice in. A learner's mistakes there speak for it.
    lessons: Sequence[str] = ()
    # The part of a plan that decides what the answer must do. A variant is known by this alone,
    # so all else may be reworded while students have it.
    requirements: Callable[[_Plan], object] = lambda plan: plan
    # The lessons that one variant takes for granted. Practice prefers those a learner has reached.
    draws_on: Callable[[_Plan], Sequence[str]] = lambda plan: ()

    def __post_init__(self) -> None:
        for name in ("draw", "starter", "exercise", "requirements", "draws_on"):
            if not callable(getattr(self, name)):
                raise TypeError(f"`{name}` has to be a function")
        if not isinstance(self.lessons, list | tuple):
            raise TypeError("`lessons` has to be a list of lessons' names")
