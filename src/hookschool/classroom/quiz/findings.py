"""What runs showed of one answer. Questions are drawn from this, with no further run.

These records are stored field by field, so a change to one is a change to the quiz's format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

ActionKind = Literal["call", "stop", "prompt", "program"]

# Where words go. Any other destination is a file's path, after WRITTEN.
TOLD, RESULT, PRINTED, WRITTEN = "told", "result", "printed", "written to "


@dataclass(frozen=True)
class Change:
    """To one line of the code."""

    file: str
    line: int  # from 1
    old: str
    new: str
    column: int  # where `old` starts, from 0

    @property
    def key(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Effect:
    """What came of an action."""

    fate: str  # a harness's fate, `rewritten` or, for a program, its exit code
    words: Mapping[str, str] = field(default_factory=dict)  # by destination, and never empty
    replies: int = 0  # that a program got from the model
    exit_codes: Sequence[str] = ()  # of the hooks that fired

    @property
    def is_an_act(self) -> bool:
        """Whether it differs from what no code at all would do."""
        return self.fate != "allow" or bool(self.words or self.replies)

    def looks_like(self, other: "Effect") -> bool:
        return (self.fate, self.replies) == (other.fate, other.replies)


@dataclass(frozen=True)
class Action:
    """A step that the code has a say in."""

    kind: ActionKind
    name: str  # such as `step 3`
    effect: Effect
    with_change: Mapping[str, Effect] = field(default_factory=dict)  # by the change's key


@dataclass(frozen=True)
class Story:
    """A session, in words."""

    title: str
    conditions: Sequence[str]
    steps: Sequence[str]


@dataclass(frozen=True)
class Findings:
    exercise: str  # empty for the supplied answer
    code: Mapping[str, Sequence[str]]  # each file's lines
    stories: Sequence[Story]
    actions: Sequence[Action]
    changes: Mapping[str, Change]  # by key
    day: str = ""  # of the runs, since code may go by the date


class Unusable(Exception):
    """No quiz can be set on this answer. The message ends a sentence about it."""
