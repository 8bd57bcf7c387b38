"""What the commands that run a project's hooks share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cases import Case, Result
from hookschool.cli.common import complain, progress_bar, say_waiting
from hookschool.harness import UNCONFINED
from hookschool.project import Handler, Project
from hookschool.testing import StandIn, run_cases

NoSandboxOption = Annotated[
    bool, typer.Option("--no-sandbox", help="Run the hooks with all your rights.")
]
NetworkOption = Annotated[bool, typer.Option("--network", help="Let the hooks reach the network.")]
ClaudeOption = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Your own Claude Code, not the pinned one.")
]

_say_waiting_once = cache(say_waiting)


def stand_in_for(project: Project, no_sandbox: bool, skipped: Sequence[Handler] = ()) -> StandIn:
    return StandIn(project, sandbox=UNCONFINED if no_sandbox else None, skipped=skipped)


def with_network(cases: Sequence[Case], network: bool) -> list[Case]:
    """A case's own word holds."""
    return [replace(c, network=True) if network and c.network is None else c for c in cases]


def insist_on_consent(warning: str, if_declined: str = "No hook was run.") -> None:
    typer.echo(f"{warning}\n", err=True)
    try:
        agreed = typer.confirm("Go ahead?", err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        complain(f"\n{if_declined} To skip the question, add --yes.")
        raise typer.Exit(2)


def run_with_a_bar(
    stand_in: StandIn, cases: Sequence[Case], claude: Path | None = None, label: str = "Testing"
) -> list[Result]:
    with progress_bar(label, len(cases)) as advance:
        return run_cases(
            stand_in, cases, claude=claude, on_result=lambda _: advance(), on_wait=_say_waiting_once
        )


def exit_code_of(results: Sequence[Result]) -> int:
    if any(result.failed for result in results):
        return 1
    return 0 if all(result.passed for result in results) else 2
