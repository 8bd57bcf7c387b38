"""`hookschool board`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import CourseOption, say
from hookschool.course import load_course

DEFAULT_FOLDER = Path("hookschool-board")


def board(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="Where it is kept. A new folder is a new board."),
    ] = DEFAULT_FOLDER,
    host: Annotated[
        str,
        typer.Option("--host", metavar="HOST", help="Where to listen. 0.0.0.0 lets the room in."),
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option("--port", metavar="N", min=0, max=65535, help="By default, as last time."),
    ] = None,
    course: CourseOption = None,
    summary: Annotated[
        Path | None,
        typer.Option("--summary", metavar="FILE", help="Only save a summary, as .html or .csv."),
    ] = None,
) -> None:
    """Serve a live page of who is stuck, and put questions to the room."""
    from hookschool.board.host.serving import serve
    from hookschool.board.host.summary import save_summary

    def announce(text: str) -> None:
        say(text)
        sys.stdout.flush()

    own_course = load_course(course) if course else None
    if summary:
        save_summary(folder, own_course, summary)
        say(f"The summary is in {summary}")
        return
    with suppress(KeyboardInterrupt):
        serve(folder, own_course, host, port, announce)
