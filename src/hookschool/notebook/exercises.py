"""An exercise from a notebook: read it, check it, see its solution, start it again."""

import os
import time
from textwrap import dedent

from hookschool import catalog, workspace
from hookschool.grading import Report
from hookschool.harness import warm_up
from hookschool.notebook.display import Shown
from hookschool.notebook.insisting import decline, is_insisted_on
from hookschool.notebook.kernel import waiting_notice
from hookschool.notebook.running_cell import is_watched
from hookschool.notebook.runs import show
from hookschool.render.html import render
from hookschool.workspace import Workspace


def task(name: str) -> Shown:
    """The task and its criteria, straight from the grader."""
    exercise = catalog.find(name).exercise
    criteria = "\n".join(f"- {criterion.text}" for criterion in exercise.criteria)
    text = f"{dedent(exercise.task).strip()}\n\n**You pass when**\n\n{criteria}"
    return Shown(text, markdown=text)


def check(name: str) -> Report:
    """Grade an exercise's files as they are on disk."""
    here = Workspace.find()
    entry = here.course.find(name)
    if is_watched():
        for target in workspace.unsaved_cells(here, entry):
            print(f"The cell %%save {target} was edited and never run. Run it, and check again.")
    with waiting_notice() as show_notice:
        (report,) = workspace.check(here, [entry], on_wait=show_notice)
    warm_up()  # a check is seldom the last
    return report


def solution(name: str) -> Shown:
    """Show the commented solution. Your own files stay as they are."""
    return show(catalog.solution_of(name))


def reset(name: str) -> Shown:
    """Put an exercise back to its starter, keeping a backup."""
    here = Workspace.find()
    entry = here.course.find(name)
    request = ("reset", entry.id)
    backup = workspace.reset_from_cell(here, entry, insist=is_insisted_on(request))
    if backup is None:
        decline(request)
        return Shown(
            f"Nothing was reset: a cell has reset {entry.id} before, and you may have worked on it "
            "since.\nTo reset it once more, run this cell again now. If not, delete the cell."
        )
    return Shown(
        f"{entry.id} is back at its start, and your work is in {backup.relative_to(here.root)}.\n"
        "Run its %%save cells, and they show the starter again."
    )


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
