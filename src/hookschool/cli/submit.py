"""`hookschool submit`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import WorkspaceOption, progress_bar, say, say_waiting
from hookschool.workspace import Workspace


def submit(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write the zip.")],
    name: Annotated[str, typer.Option(help="Your name, for the gradebook.")] = "",
    folder: WorkspaceOption = None,
) -> None:
    """Pack your answers for handing in, check the zip and show its score."""
    from hookschool.classroom.student.handing_in import check_packed, pack_workspace

    here = Workspace.find(folder)
    packed = pack_workspace(here, out, name)
    with progress_bar("Checking the zip", len(packed.entries)) as advance:
        receipt = check_packed(here, packed, advance, say_waiting)
    say(receipt.text)
    if packed.entries:
        say(f"Hand in {out}")
