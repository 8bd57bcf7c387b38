"""`hookschool join` and `leave`."""

from typing import Annotated

import typer

from hookschool.board.learner import joining
from hookschool.board.message import WHAT_IS_SENT, BoardError
from hookschool.cli.common import WorkspaceOption, say
from hookschool.workspace import Workspace


def join(
    address: Annotated[
        str | None,
        typer.Argument(
            metavar="ADDRESS", help="From your host. Without it, say which board you are on."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What the host sees.")
    ] = None,
    folder: WorkspaceOption = None,
    auto: Annotated[
        bool,
        typer.Option(
            "--auto",
            help="For a start-up script: wait for no board, and do not undo a learner's leaving.",
        ),
    ] = False,
) -> None:
    """Show a workshop's host how you are getting on. No code, output or path is sent."""
    here = Workspace.find(folder)
    if address is None and name is None and not auto:
        say(joining.standing(here))
        return
    if address is None or name is None:
        raise BoardError("Give both the address and a name: hookschool join ADDRESS --name NAME")
    outcome = (joining.join_for_learner if auto else joining.join)(here, address, name)
    say(f"{outcome}\n\n{WHAT_IS_SENT} `hookschool leave` takes you off the board.")


def leave(folder: WorkspaceOption = None) -> None:
    """Leave a workshop's board, which then deletes your record."""
    say(joining.leave(Workspace.find(folder)))
