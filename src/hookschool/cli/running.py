"""What the commands that run a project's hooks share."""

from collections.abc import Sequence

import typer

from hookschool.cases import Case, Result
from hookschool.cli.common import complain, progress_bar, say_waiting
from hookschool.testing import StandIn, run_cases


def insist_on_consent(warning: str, if_declined: str = "No hook was run.") -> None:
    typer.echo(f"{warning}\n", err=True)
    try:
        agreed = typer.confirm("Go ahead?", err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        complain(f"\n{if_declined} To skip the question, add --yes.")
        raise typer.Exit(2)


def run_with_a_bar(stand_in: StandIn, cases: Sequence[Case]) -> list[Result]:
    with progress_bar("Testing", len(cases)) as advance:
        return run_cases(stand_in, cases, on_result=lambda _: advance(), on_wait=say_waiting)


def exit_code_of(results: Sequence[Result]) -> int:
    if any(result.failed for result in results):
        return 1
    return 0 if all(result.passed for result in results) else 2
