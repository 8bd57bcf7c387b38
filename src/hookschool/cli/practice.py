"""`hookschool practice`."""

from textwrap import dedent
from typing import Annotated

import typer

from hookschool.cli.common import WorkspaceOption, say
from hookschool.course import Entry, Variant
from hookschool.workspace import Workspace
from hookschool.workspace.practice import add_variant, looking_ahead, neediest_family, why_chosen


def practice(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="FAMILY",
            help="By default, the topic of most of your mistakes. "
            "The name of an earlier variant shows its task again.",
        ),
    ] = None,
    folder: WorkspaceOption = None,
) -> None:
    """Add a fresh exercise to practise on. It is not handed in."""
    here = Workspace.find(folder)
    if name and any(variant.id == name for variant in here.course.practice):
        _show(here, here.course.find(name))
    elif name:
        _show(here, add_variant(here, here.course.find_family(name)))
    else:
        family, mistakes = neediest_family(here)
        variant = add_variant(here, family)
        say(f"{why_chosen(mistakes)}\n")
        _show(here, variant)
        say(f"Families to choose from: {', '.join(each.id for each in here.course.families)}.")


def _show(here: Workspace, entry: Entry) -> None:
    exercise = entry.exercise
    say(f"{entry.id}: {exercise.title}\n\n{dedent(exercise.task).strip()}\n\nYou pass when")
    for criterion in exercise.criteria:
        say(f"- {criterion.text}")
    say(f"\nIts files are in {here.root / entry.folder}:")
    for file in sorted(entry.starter):
        say(f"  {file}")
    if isinstance(entry, Variant) and (caution := looking_ahead(here, entry)):
        say(f"\n{caution}")
    say(f"\nCheck it with `hookschool check {entry.id}`.")
