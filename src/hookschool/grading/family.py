"""A family: one kind of exercise, whose particulars a seed picks."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from hookschool.grading.exercise import Exercise
from hookschool.harness import Changes

_Item = TypeVar("_Item")
_Plan = TypeVar("_Plan")


class Picker:
    """Choices that follow from a seed alone. Those of `random` may change with Python's version."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._count = 0

    def between(self, low: int, high: int) -> int:
        """A whole number, with both ends included."""
        if low > high:
            raise ValueError("there is nothing to pick from")
        self._count += 1
        digest = hashlib.sha256(f"{self._count} {self._seed}".encode()).digest()
        return low + int.from_bytes(digest, "big") % (high - low + 1)

    def one(self, items: Sequence[_Item]) -> _Item:
        return self.some(items, 1)[0]

    def some(self, items: Sequence[_Item], count: int) -> tuple[_Item, ...]:
        """This many of the items, none twice, in the order that they were picked."""
        if not isinstance(items, Sequence):
            raise TypeError("pick from a list or a tuple, whose order is the same on any machine")
        left = list(items)
        return tuple(left.pop(self.between(0, len(left) - 1)) for _ in range(count))

    def shuffled(self, items: Sequence[_Item]) -> tuple[_Item, ...]:
        return self.some(items, len(items))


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

    def __post_init__(self) -> None:
        if not all(map(callable, (self.draw, self.starter, self.exercise, self.requirements))):
            raise TypeError("`draw`, `starter`, `exercise` and `requirements` have to be functions")
        if not isinstance(self.lessons, list | tuple):
            raise TypeError("`lessons` has to be a list of lessons' names")
