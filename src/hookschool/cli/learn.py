"""`hookschool progress`, `hint`, `solution` and `reset`."""

from typing import Annotated

import typer

from hookschool import catalog, workspace
from hookschool.cli.common import WorkspaceOption, say
from hookschool.course import Entry, Homework
from hookschool.render.text import files_text
from hookschool.render.words import STATUS
from hookschool.workspace import Workspace, WorkspaceError
from hookschool.workspace.notebooks import read_notebook
from hookschool.workspace.progress import standing_of

NextByDefault = Annotated[
    str | None,
    typer.Argument(metavar="EXERCISE", help="By default, the next one to do."),
]


def _named_or_next(name: str | None, here: Workspace) -> Entry:
    entry = here.course.find(name) if name else workspace.next_entry(here)
    if entry is None:
        raise WorkspaceError("Every exercise has passed, so name the one that you want.")
    return entry


def progress(folder: WorkspaceOption = None) -> None:
    """List the lessons, and how each exercise stood at its last check."""
    here = Workspace.find(folder)
    standings = workspace.standings(here)
    for lesson in here.course.lessons:
        timed = f"{lesson.number}. {lesson.title} ({lesson.timing})"
        say(lesson.title if isinstance(here.course, Homework) else timed)
        for entry in lesson.entries:
            symbol, words = STATUS[standings[entry]]
            remark = " (optional)" if entry in lesson.optional else ""
            say(f"  {symbol} {entry.id:<24} {words}{remark}")
    if here.course.practice:
        say("Practice, which is not counted")
    for variant in here.course.practice:
        symbol, words = STATUS[standing_of(here, variant)]
        say(f"  {symbol} {variant.id:<24} {words}")
    passed = sum(standing == "passed" for standing in standings.values())
    say(f"\n{passed} of {len(standings)} passed.")
    if upcoming := workspace.next_entry(here):
        say(f"Next: {upcoming.id}, in {here.course.lesson_of(upcoming).notebook}")


def hint(name: NextByDefault = None, folder: WorkspaceOption = None) -> None:
    """Give one more hint each time."""
    here = Workspace.find(folder)
    entry = _named_or_next(name, here)
    given, total = workspace.next_hint(here, entry), len(entry.exercise.hints)
    for number, text in enumerate(given, 1):
        say(f"Hint {number} of {total} for {entry.id}: {text}")
    if len(given) == total and not isinstance(here.course, Homework):
        say(f"That was the last. `hookschool solution {entry.id}` shows an answer.")


def solution(name: NextByDefault = None, folder: WorkspaceOption = None) -> None:
    """Print the commented solution. Your own files stay as they are."""
    if name and not folder:
        files = catalog.solution_of(name)
    else:
        here = Workspace.find(folder)
        files = here.solution(_named_or_next(name, here))
    say(files_text(files))


def reset(
    name: Annotated[str, typer.Argument(metavar="EXERCISE")], folder: WorkspaceOption = None
) -> None:
    """Put an exercise's files and cells back to the starter, keeping a backup."""
    here = Workspace.find(folder)
    entry = here.course.find(name)
    notebook = here.root / here.course.lesson_of(entry).notebook
    before = read_notebook(notebook)
    backup = workspace.reset(here, entry)
    say(f"{entry.id} is back at its start. Your work is in {backup}")
    if read_notebook(notebook) != before:  # otherwise a reload would only lose unsaved cells
        say("If its notebook is open, choose File > Reload Notebook from Disk.")
