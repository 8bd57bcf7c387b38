"""What the commands share: the workspace option, safe printing and the progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from hookschool.render.words import WAITING, visible

WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", help="The workspace. By default, the one that you are in."),
]
CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="A course of your own, not the built-in one."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only",
        metavar="EXERCISE_OR_LESSON",
        help="An exercise, a lesson or a range such as 1-5. Repeat it for more.",
    ),
]

_MARK_COLOURS = {"✓": "green", "✗": "red", "!": "yellow"}


def say(text: str = "") -> None:
    """Print text as text, colouring the lines that start with a verdict's mark."""
    for line in visible(text).split("\n"):
        typer.secho(line, fg=_MARK_COLOURS.get(line.lstrip()[:1]))


def complain(text: str) -> None:
    typer.secho(visible(text), fg="red", err=True)


def say_waiting() -> None:
    typer.echo(WAITING, err=True)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Give a function that advances the bar by one. It shows on a terminal, for several items."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
