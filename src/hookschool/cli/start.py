"""`hookschool start` and `init`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from hookschool import workspace
from hookschool.cli.common import complain, say
from hookschool.course import START_PAGE, load_course
from hookschool.diagnosis.machine import machine_problem
from hookschool.workspace import DEFAULT_NAME, Workspace

# Hooks live in .claude/, which Lab hides unless both the server and the file browser allow it.
LAB_CONFIG = Path(__file__).with_name("lab_config")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(DEFAULT_NAME)) -> None:
    """Lay out a workspace. Run again, it adds what is missing and overwrites nothing."""
    here, added = workspace.lay_out(folder, load_course())
    say(f"{here.root} is ready ({added} files added).")


def start(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [-- LAB_ARGS]",
            help=f"The workspace (by default {DEFAULT_NAME}), and options for JupyterLab.",
        ),
    ] = None,
) -> None:
    """Open JupyterLab on the next unfinished lesson, laying out the workspace if need be."""
    lab_args = list(words or [])
    named = lab_args and not lab_args[0].startswith("-")
    folder = Path(lab_args.pop(0)) if named else Workspace.around(Path.cwd())
    here, _ = workspace.lay_out(folder or Path(DEFAULT_NAME), load_course())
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
