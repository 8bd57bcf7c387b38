"""`hookschool test`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cases import CASE_FILE, read_cases, unreached
from hookschool.cli.common import progress_bar, say, say_waiting
from hookschool.cli.running import (
    NetworkOption,
    NoSandboxOption,
    exit_code_of,
    insist_on_consent,
    stand_in_for,
    with_network,
)
from hookschool.harness import write_whole
from hookschool.project import open_project
from hookschool.render.cases import junit_xml, results_text, warning_text
from hookschool.testing import run_cases


def test(
    folder: Annotated[Path, typer.Argument(metavar="PROJECT")] = Path(),
    yes: Annotated[bool, typer.Option("--yes", help="Run the hooks without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write them as JUnit XML.")
    ] = None,
    claude: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Your own Claude Code, not the pinned one.")
    ] = None,
    network: NetworkOption = False,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Run a project's hook tests. Exits 0 if all pass, 1 if one fails, and 2 if it cannot tell."""
    project = open_project(folder)
    cases = with_network(read_cases(folder / CASE_FILE), network)
    with stand_in_for(project, no_sandbox) as stand_in:
        if not yes:
            insist_on_consent(warning_text(stand_in, cases))
        with progress_bar("Testing", len(cases)) as advance:
            results = run_cases(
                stand_in, cases, claude=claude, on_result=lambda _: advance(), on_wait=say_waiting
            )
    idle = unreached(project, results)
    if as_json:
        hooks = [{"event": h.event, "command": h.command, **h.place()._asdict()} for h in idle]
        report = {"cases": [result.as_json() for result in results], "unreached": hooks}
        typer.echo(json.dumps(report, indent=2))
    else:
        say(results_text(project, results, idle))
    if junit:
        write_whole(junit, junit_xml(results))
    raise typer.Exit(exit_code_of(results))
