"""An exercise from a notebook: read it, check it, see its solution, start it again."""

import os
import time
from textwrap import dedent

import ipywidgets as widgets

from hookschool import catalog, workspace
from hookschool.grading import Report
from hookschool.harness import warm_up
from hookschool.notebook.display import Shown, at_rest
from hookschool.notebook.following import FOLLOWER, follow
from hookschool.notebook.kernel import waiting_notice
from hookschool.notebook.rerun import redraw_with
from hookschool.notebook.running_cell import is_a_cell, is_screen_saved, is_watched
from hookschool.notebook.runs import show
from hookschool.notebook.saving import cells_not_graded
from hookschool.notebook.stamped import StampedReport
from hookschool.render.html import prose, render
from hookschool.workspace import Workspace
from hookschool.workspace.stamps import stamp_of


def task(name: str) -> Shown:
    """The task and its criteria, straight from the grader."""
    exercise = catalog.find(name).exercise
    criteria = "\n".join(f"- {criterion.text}" for criterion in exercise.criteria)
    text = f"{dedent(exercise.task).strip()}\n\n**You pass when**\n\n{criteria}"
    return Shown(text, markdown=text)


def check(name: str, *, again: bool = False) -> Report:
    """Grade an exercise's files as they are on disk. `again` runs them even if nothing changed."""
    here = Workspace.find()
    entry = here.course.find(name)
    if is_a_cell() and not is_screen_saved():
        for target in cells_not_graded(here, entry):
            print(
                f"This grades the file {target}, and its %%save cell holds another text. "
                "If you meant the cell's, run that cell and check again."
            )
    stamp = stamp_of(here, entry.id)
    with waiting_notice() as show_notice, FOLLOWER.making_way(here, entry, again):
        (report,) = workspace.check(here, [entry], on_wait=show_notice, again=again)
    follow(here, entry)
    warm_up()  # a check is seldom the last
    is_stored = is_a_cell() and not is_watched()  # a stamp would vary the course's own outputs
    return report if is_stored else StampedReport(**vars(report), stamp=stamp)


def solution(name: str) -> Shown:
    """Show the commented solution. Your own files stay as they are."""
    return show(catalog.solution_of(name))


def reset(name: str) -> Shown:
    """Put an exercise back to its starter, keeping a backup."""
    here = Workspace.find()
    entry = here.course.find(name)

    def reset_now() -> str:
        backup = workspace.reset_from_cell(here, entry).relative_to(here.root)
        return f"{entry.id} is back at its start, and your work is in {backup}."

    if not (is_a_cell() and workspace.was_reset_from_cell(here, entry)):
        return Shown(reset_now())
    text = (
        f"Nothing was reset yet: a cell has reset {entry.id} before, and Run All may have met "
        f"this one. To start again, use the button here, or `hookschool reset {entry.id}`."
    )
    button = widgets.Button(description=f"Reset {entry.id}", layout={"width": "max-content"})
    said = widgets.HTML(prose(text))
    button.on_click(redraw_with(said, lambda: prose(reset_now())))
    return Shown(text, widget=widgets.VBox([said, button]), resting=at_rest(f"reset {entry.id}"))


def progress() -> Shown:
    """The syllabus, with how each exercise stands."""
    here = Workspace.find()
    standings = workspace.standings(here)
    passed = sum(standing == "passed" for standing in standings.values())
    prefix = f"{os.path.relpath(here.root)}/".removeprefix("./")
    # An output outlives its count, even by weeks.
    when = time.strftime(" on %a %d %b at %H:%M %Z") if is_watched() else ""
    count = f"When this cell ran{when}, {passed} of {len(standings)} exercises had passed."
    page = render(
        "syllabus.html",
        parts=here.course.parts,
        standings=standings,
        count=count,
        prefix=prefix,
    )
    return Shown(count, page)
