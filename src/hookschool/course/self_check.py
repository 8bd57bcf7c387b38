"""The built-in course's self-check: the core's ideas, each asked before the lessons and after."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from hookschool.course.built_in_folder import BUILT_IN

SELF_CHECK_PAGE = "self_check.ipynb"

Form = Literal["before", "after"]
FORMS: tuple[Form, ...] = get_args(Form)


@dataclass(frozen=True)
class Hook:
    event: str
    matcher: str
    command: str
    file: str = ".claude/settings.json"


@dataclass(frozen=True)
class Outcome:
    """One option of a question."""

    text: str
    seen: Mapping[str, Any]  # what a run would show if this were so
    right: bool = False


@dataclass(frozen=True)
class Puzzle:
    """A set-up, and a question on what it does."""

    question: str
    why: str
    options: Sequence[Outcome]
    commands: Sequence[str]  # the model runs them in turn, and then answers
    hooks: Sequence[Hook] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    sdk_options: str = ""  # if a program starts the agent
    reply_cents: int = 0

    @property
    def answer(self) -> str:
        return next(option.text for option in self.options if option.right)


@dataclass(frozen=True)
class Idea:
    id: str
    lesson: str
    title: str
    puzzles: Mapping[Form, Puzzle]


def read_ideas() -> tuple[Idea, ...]:
    file = tomllib.loads((BUILT_IN / "lessons/self_check.toml").read_text(encoding="utf-8"))
    return tuple(
        Idea(each["id"], each["lesson"], each["title"], {f: _puzzle(each[f]) for f in FORMS})
        for each in file["idea"]
    )


def in_order(ideas: Sequence[Idea], form: Form) -> list[Idea]:
    """The second form has an order of its own, so that a question's number gives nothing away."""
    return list(ideas) if form == "before" else [*ideas[1::2], *ideas[::2]]


def _puzzle(keys: dict[str, Any]) -> Puzzle:
    options = tuple(Outcome(**each) for each in keys.pop("options"))
    hooks = tuple(Hook(**each) for each in keys.pop("hooks", ()))
    return Puzzle(options=options, hooks=hooks, **keys)
