"""A part of the score that waits for a person, such as a written answer, and what came of it.

The ledger stores a part field by field, so a change to one is a change to its format.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hookschool.grading.points import points


def short_digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Item:
    """One thing that the marker types: the points for a rubric's line, or one of some choices."""

    label: str  # no two in a part share one
    worth: float
    choices: Mapping[str, float] = field(default_factory=dict)  # in capitals, with what each earns

    @property
    def range(self) -> str:
        return ", ".join(self.choices) or f"0 to {points(self.worth)}"

    def value_of(self, typed: str) -> str:
        """In the one spelling that is stored and compared. Empty if it is out of range."""
        typed = typed.strip().upper().replace(",", ".")
        if self.choices:
            return typed if typed in self.choices else ""
        is_number = re.fullmatch(r"[0-9]{1,5}\.?|[0-9]{0,5}\.[0-9]{1,2}", typed)
        return points(float(typed)) if is_number and float(typed) <= round(self.worth, 2) else ""

    def earned(self, value: str) -> float:
        return self.choices[value] if self.choices else min(float(value), self.worth)


@dataclass(frozen=True)
class ManualPart:
    id: str  # its column in grades.csv
    prompt: str
    items: Sequence[Item]
    # Marks are filed under these two and the id. They hold on every laptop and in every run.
    owner: str  # a sender's id where a group shares the mark, or else a student's
    basis: str  # a digest of all that is judged. When it changes, earlier marks no longer count
    text: str = ""  # the name under which the results folder keeps what the student wrote
    person: str = ""  # the student's name, if each member of a group gets a mark of their own
    in_class: bool = False  # it is not handed in, so it cannot be late

    @property
    def worth(self) -> float:
        return sum(item.worth for item in self.items)

    @property
    def key(self) -> str:
        """Names it without saying whose it is."""
        return short_digest(self.owner, self.id, self.basis)


@dataclass(frozen=True)
class Outcome:
    """Of all markers' marks for one part."""

    part: ManualPart
    values: Mapping[str, str]  # by label, of the items that are marked and not in dispute
    comments: Sequence[str] = ()
    disputes: Sequence[str] = ()  # this and the next are sentences for the staff
    settlements: Sequence[str] = ()
    is_outdated: bool = False  # it was marked, and what is judged has changed since

    @property
    def earned(self) -> float | None:
        """None while it waits."""
        if len(self.values) < len(self.part.items):
            return None
        return sum(item.earned(self.values[item.label]) for item in self.part.items)
