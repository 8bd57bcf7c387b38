"""`hookschool mark`."""

import getpass
import re
import socket
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import say


def mark(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="The --out of `grade`.")],
    marker: Annotated[
        str | None,
        typer.Option("--as", metavar="NAME", help="Whose marks. By default, your login and host."),
    ] = None,
    hide_names: Annotated[
        bool, typer.Option("--hide-names", help="Start with students' names hidden.")
    ] = False,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="By default, any free one.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
) -> None:
    """Mark written answers in a browser, one student at a time."""
    from hookschool.classroom.marking_page.desk import Desk
    from hookschool.classroom.marking_page.serving import serve

    desk = Desk(results, _own_name() if marker is None else marker.strip())

    def announce(address: str) -> None:
        say(f"Marking as {desk.marker}. Each mark is saved at once, in {desk.marks_path}")
        say(f"For you alone: {address}")
        say("Ctrl-C stops it. Then run `grade` again, which uses every file in that folder.")
        sys.stdout.flush()
        if not no_browser and sys.stdout.isatty():
            webbrowser.open(address)

    with suppress(KeyboardInterrupt):
        serve(desk, port, hide_names, announce)


def _own_name() -> str:
    """With the machine's, or two assistants who are both `user` would share a file's name."""
    login, host = getpass.getuser(), socket.gethostname().partition(".")[0]
    return "@".join(re.sub(r"\W", "_", part)[:29] for part in (login, host))
