"""A learner's goes at the self-check, as the journal has them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from hookschool.course.self_check import FORMS, Form
from hookschool.workspace import journal
from hookschool.workspace.folder import Workspace


@dataclass(frozen=True)
class Go:
    """A finished form. Choices go by their text, so that options can be reordered."""

    choices: Mapping[str, str]  # by the idea's id
    right: frozenset[str]


@dataclass
class Sitting:
    """How one form stands."""

    goes: list[Go] = field(default_factory=list)
    draft: dict[str, str] | None = field(default_factory=dict)  # None while no go is under way
    # The first go, unless the answers had been shown by then.
    counted: Go | None = None


def sittings(workspace: Workspace) -> dict[Form, Sitting]:
    found = {form: Sitting() for form in FORMS}
    for event in journal.read(workspace):
        with suppress(LookupError, TypeError, ValueError):  # another kind, or edited by hand
            sitting = found[event["form"]]
            if event["kind"] == "self_check_again" and sitting.draft is None:
                sitting.draft = {}
            elif event["kind"] == "self_check_choice" and sitting.draft is not None:
                sitting.draft[event["idea"]] = event["choice"]
            elif event["kind"] == "self_check" and sitting.draft is not None:
                go = Go(dict(event["choices"]), frozenset(event["right"]))
                if not sitting.goes and not found["after"].goes:
                    sitting.counted = go
                sitting.goes.append(go)
                sitting.draft = None
    return found


def choose(workspace: Workspace, form: Form, idea: str, choice: str) -> None:
    journal.append(workspace, "self_check_choice", form=form, idea=idea, choice=choice)


def finish(workspace: Workspace, form: Form, choices: Mapping[str, str]) -> None:
    """A second press of the button, or one in a stale tab, adds no go."""
    ideas = workspace.course.ideas
    right = [idea.id for idea in ideas if choices.get(idea.id) == idea.puzzles[form].answer]
    journal.append(workspace, "self_check", form=form, choices=choices, right=right)


def begin_again(workspace: Workspace, form: Form) -> None:
    journal.append(workspace, "self_check_again", form=form)


def right_ideas(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    """By form, for the goes that count. The ids are the course's, and none is the journal's."""
    return {
        form: tuple(idea.id for idea in workspace.course.ideas if idea.id in each.counted.right)
        for form, each in sittings(workspace).items()
        if each.counted
    }
