"""`hookschool start` and `init`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from hookschool import workspace
from hookschool.cli.common import CourseOption, complain, say
from hookschool.course import START_PAGE, load_course
from hookschool.diagnosis.machine import machine_problem
from hookschool.workspace import DEFAULT_NAME, Workspace
from hookschool.workspace.plan import Action, Update

# Hooks live in .claude/, which Lab hides unless both the server and the file browser allow it.
LAB_CONFIG = Path(__file__).with_name("lab_config")

HEADINGS: dict[Action, str] = {
    "updated": "Brought up to date:",
    "carried_over": "Brought up to date, with your cells carried over:",
    "answer_kept": "The starter has changed, and your answer is kept. Check it again, or reset it:",
    "moved": "Moved to another lesson, with your work:",
    "mended": "Cut off or unreadable, and written afresh:",
}


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(DEFAULT_NAME),
    course: CourseOption = None,
) -> None:
    """Lay out a workspace, or bring one up to date. Your work is kept."""
    here, update = _lay_out(folder, course)
    say(f"{here.root} is ready ({update.added} files added).")


def _lay_out(folder: Path, course_folder: Path | None) -> tuple[Workspace, Update]:
    course = load_course(course_folder) if course_folder else workspace.remembered_course(folder)
    here, update = workspace.lay_out(folder, course)
    for action, heading in HEADINGS.items():
        if names := [name for name, done in update.actions.items() if done == action]:
            say("\n  ".join([heading, *names]))
    if update.backup:
        say(f"What was replaced is in {update.backup}")
    if any(name.endswith(".ipynb") for name in update.actions):
        say("If one of these notebooks is open, choose File > Reload Notebook from Disk.")
    return here, update


def start(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [-- LAB_ARGS]",
            help=f"The workspace (by default {DEFAULT_NAME}), and options for JupyterLab.",
        ),
    ] = None,
    course: CourseOption = None,
) -> None:
    """Open JupyterLab on the next unfinished lesson, laying out the workspace if need be."""
    lab_args = list(words or [])
    named = lab_args and not lab_args[0].startswith("-")
    folder = Path(lab_args.pop(0)) if named else Workspace.around(Path.cwd())
    here, _ = _lay_out(folder or Path(DEFAULT_NAME), course)
    if problem := machine_problem():
        complain(f"{problem}\nThe lessons will open, but checks will fail until this is fixed.")
    say(f"Your work is kept in {here.root}")
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={here.root}",
        f"--LabApp.default_url=/lab/tree/{_first_page(here)}",
        *(["--allow-root"] if os.geteuid() == 0 else []),
        *lab_args,
    ]
    env = {
        **os.environ,
        "PATH": _put_first(Path(sys.executable).parent, "PATH"),  # for Lab's terminals
        "JUPYTER_CONFIG_PATH": _put_first(LAB_CONFIG, "JUPYTER_CONFIG_PATH"),
        "JUPYTER_PREFER_ENV_PATH": "1",  # or the user's own `python3` kernel would win
    }
    os.chdir(here.root)
    sys.stdout.flush()
    os.execve(sys.executable, command, env)


def _put_first(folder: Path, variable: str) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def _first_page(here: Workspace) -> str:
    entry = workspace.next_entry(here)
    return here.course.lesson_of(entry).notebook if entry else START_PAGE
