"""`hookschool doctor`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import complain, say
from hookschool.diagnosis.project import Project
from hookschool.doctor import Question, examine, hooks_that_would_run, open_project
from hookschool.render.checkup import checkup_text, handlers_text


class Expect(StrEnum):
    block = "block"
    allow = "allow"


def doctor(
    folder: Annotated[Path, typer.Argument(metavar="[PROJECT]")] = Path(),
    command: Annotated[
        str | None, typer.Option("--bash", metavar="CMD", help="Ask about this Bash call.")
    ] = None,
    path: Annotated[
        str | None, typer.Option("--write", metavar="PATH", help="Ask about a Write to this file.")
    ] = None,
    expect: Annotated[Expect | None, typer.Option(help="What the hooks should do with it.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Run the hooks without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Diagnose a project's hooks. Exits 0 if all is well, 1 if not, and 2 if it could not run."""
    if command is not None and path is not None:
        raise typer.BadParameter("Ask about one call: give --bash or --write, not both.")
    if "" in (command, path) or (expect and not (command or path)):
        raise typer.BadParameter("Name the call to ask about, with --bash CMD or --write PATH.")
    project = open_project(folder)
    question = Question("Bash", command) if command else Question("Write", path) if path else None
    if question:
        _announce(project, question, ask=not yes)
    checkup = examine(project, question, expect.value if expect else None)
    if as_json:
        typer.echo(json.dumps(checkup.as_json(), indent=2))
    else:
        say(checkup_text(checkup))
    raise typer.Exit(0 if checkup.as_expected and not checkup.findings else 1)


def _announce(project: Project, question: Question, ask: bool) -> None:
    handlers = hooks_that_would_run(project, question)
    listing = handlers_text(project, handlers) or "  (none matches this call)"
    typer.echo(f"These hooks will run, as you, in a temporary copy:\n{listing}\n", err=True)
    try:
        agreed = not ask or typer.confirm("Go ahead?", err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        complain("\nNo hook was run. To skip the question, add --yes.")
        raise typer.Exit(2)
