"""`hookschool submit`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import WorkspaceOption, progress_bar, say
from hookschool.render.words import headline
from hookschool.workspace import Workspace


def submit(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write the zip.")],
    name: Annotated[str, typer.Option(help="Your name, for the gradebook.")] = "",
    folder: WorkspaceOption = None,
) -> None:
    """Pack your answers for handing in, check the zip and show its score."""
    from hookschool.classroom.packing import answers_in, check_packed, pack

    here = Workspace.find(folder)
    answers = answers_in(here)
    pack(here.course, answers, out, name)
    with progress_bar("Checking the zip", len(answers)) as advance:
        receipt = check_packed(here, out, advance)
    for report in receipt.reports:
        say(headline(report))
    say(f"{receipt.summary}\nHand in {out}")
