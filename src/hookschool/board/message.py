"""All that a learner sends to a board, and the checks that a board makes on it.

An update is the learner's whole state, so one that is lost or sent twice does no harm.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar, get_args

from hookschool.course.self_check import FORMS
from hookschool.diagnosis import RULE_IDS
from hookschool.errors import ExplainedError

PROTOCOL = 1
MAX_MESSAGE_BYTES = 128 * 1024
MAX_NAME_LENGTH = 60
MISTAKES_KEPT = 8  # for each exercise
# After so many seconds without a check or a hint, a learner is on a break and no longer stuck.
BREAK = 45 * 60
# A grader can build a finding's kind from a learner's text, so only these words are ever sent.
KINDS = RULE_IDS | {
    "changed what the check relies on",
    "files past the limits",
    "hard-coded path",
    "hook broke",
    "hung, flooded or left a process behind",
    "needs a file that is left out",
}
# Raise it when more is sent. Whoever joined under an earlier notice sends only what that said.
NOTICE = 2
NOTICE_OF_THE_SELF_CHECK = 2
WHAT_IS_SENT = (
    "Joining sends the host your name, your exercise, the status of each, the kind of mistake, "
    "counts of attempts and hints, your votes and times. It also sends which questions of the "
    "self-check you got right, which the board shows only as the room's totals, without names. "
    "That includes what you did in this workspace before joining. It never sends code, output or "
    "paths."
)

Status = Literal["passed", "failed", "unchecked", "not_started", "error"]
# One of KINDS, or else the number of the first criterion that was missed.
Mistake = str | int

_JOINERS = "\u200c\u200d"  # invisible, but part of how some names are spelt
_Value = TypeVar("_Value")


class BoardError(ExplainedError):
    """A board could not be started, reached or joined."""


@dataclass(frozen=True)
class Tally:
    """One exercise."""

    status: Status
    attempts: int = 0
    hints: int = 0
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class Update:
    """Its times are by the learner's clock, which may be wrong."""

    exercises: Mapping[str, Tally]  # by id. A variant goes by its family's
    votes: Mapping[str, int]
    current: str | None = None  # None once nothing is left to do
    mistake: Mistake | None = None
    stuck_since: float | None = None
    active_at: float | None = None
    # For each form that was finished, the ideas that were answered rightly.
    self_check: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def parse(cls, sent: Any) -> Self:
        """Raises ValueError, LookupError or TypeError. A kind that is not known is dropped."""
        exercises = {name: _tally(each) for name, each in _typed(sent["exercises"], dict).items()}
        votes = {name: _count(choice) for name, choice in _typed(sent["votes"], dict).items()}
        current = None if sent["current"] is None else _typed(sent["current"], str)
        mistake = sent["mistake"] if is_mistake(sent["mistake"]) else None
        times = (sent["stuck_since"], sent["active_at"])
        stuck_since, active_at = (None if time is None else moment(time) for time in times)
        forms = _typed(sent.get("self_check", {}), dict)  # 0.2.0 neither sent nor stored it
        self_check: dict[str, tuple[str, ...]] = {
            form: _names(forms[form]) for form in FORMS if form in forms
        }
        return cls(exercises, votes, current, mistake, stuck_since, active_at, self_check)


def is_mistake(value: object) -> bool:
    return value in KINDS if isinstance(value, str) else is_number(value, up_to=99)


def is_number(value: object, up_to: int) -> bool:
    return type(value) is int and 1 <= value <= up_to


def moment(value: Any) -> float:
    if type(value) not in (int, float) or not abs(value) < 1e12:
        raise ValueError("not a time")
    return float(value)


def plain_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    shown = "".join(letter for letter in name if letter not in _JOINERS)
    if not (shown.strip() and shown.isprintable() and len(name) <= MAX_NAME_LENGTH):
        raise BoardError(f"A name needs 1 to {MAX_NAME_LENGTH} characters, all of them visible.")
    return name


def _tally(sent: Any) -> Tally:
    if sent["status"] not in get_args(Status):
        raise ValueError("not a status")
    mistakes = tuple(dict.fromkeys(filter(is_mistake, _typed(sent["mistakes"], list))))
    counts = _count(sent["attempts"]), _count(sent["hints"])
    return Tally(sent["status"], *counts, mistakes[:MISTAKES_KEPT])


def _names(sent: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_typed(name, str) for name in _typed(sent, list)))


def _count(value: Any) -> int:
    if not 0 <= _typed(value, int) < 10**6:
        raise ValueError("not a count")
    return int(value)


def _typed(value: object, kind: type[_Value]) -> _Value:
    if not isinstance(value, kind):
        raise TypeError(f"not a {kind.__name__}")
    return value
