"""Choices that follow from a seed."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

_Item = TypeVar("_Item")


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

    def word(self) -> str:
        """Eight small letters that spell nothing, for a name that no answer can have listed."""
        return "".join(self.one("bdfgkmnprstvz") + self.one("aeiou") for _ in range(4))
