"""`hookschool doctor`."""

import json
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hookschool.cases import CASE_FILE, Case, Result
from hookschool.cli.common import say
from hookschool.cli.running import (
    ClaudeOption,
    NetworkOption,
    NoSandboxOption,
    insist_on_consent,
    run_with_a_bar,
    stand_in_for,
    with_network,
)
from hookschool.doctor import (
    Checkup,
    cases_of,
    dangerous_calls,
    examine,
    insist_on_no_case_file,
    plan_firings,
    probe_cases,
    write_first_cases,
)
from hookschool.project import open_project
from hookschool.render.cases import warning_text
from hookschool.render.checkup import checkup_text
from hookschool.render.words import visible
from hookschool.testing import StandIn
from hookschool.testing.stand_in.skipping import handlers_named


class Expect(StrEnum):
    block = "block"
    ask = "ask"
    allow = "allow"


def doctor(
    folder: Annotated[Path, typer.Argument(metavar="PROJECT")] = Path(),
    fire: Annotated[
        bool, typer.Option("--fire", help="Run every hook, on a made-up event that fits it.")
    ] = False,
    write_cases: Annotated[
        bool, typer.Option("--write-cases", help="Do that, and write a first case file from it.")
    ] = False,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="Leave out the hooks on this event, or with this in their command."
        ),
    ] = None,
    commands: Annotated[
        list[str] | None,
        typer.Option("--bash", metavar="CMD", help="Ask about this Bash call. Repeat it for more."),
    ] = None,
    paths: Annotated[
        list[str] | None,
        typer.Option("--write", metavar="PATH", help="Ask about a Write to this file. Likewise."),
    ] = None,
    expect: Annotated[
        list[Expect] | None, typer.Option(help="What should become of each of those calls.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Run the hooks without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    claude: ClaudeOption = None,
    network: NetworkOption = False,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Diagnose a project's hooks. Exits 0 for no fault, 1 for a fault, and 2 if it cannot tell."""
    probes = _probes(commands or [], paths or [], expect or [])
    project = open_project(folder)
    if write_cases:
        insist_on_no_case_file(project)
    skipped = handlers_named(project, skip or [])
    firings = plan_firings(project, skipped) if fire or write_cases else []
    cases = with_network([*probes, *cases_of(firings)], network)
    dangers = with_network(dangerous_calls(firings), network) if write_cases else []
    results = _run(stand_in_for(project, no_sandbox, skipped), [*cases, *dangers], yes, claude)
    checkup = examine(project, results[: len(cases)], firings)
    if as_json:
        typer.echo(json.dumps(checkup.as_json(), indent=2))
    else:
        say(checkup_text(checkup))
    if write_cases and not _write_cases(checkup, results[len(cases) :]):
        raise typer.Exit(checkup.exit_code or 2)
    raise typer.Exit(checkup.exit_code)


def _probes(commands: list[str], paths: list[str], expect: list[Expect]) -> list[Case]:
    subjects = [*commands, *paths]
    if not all(map(str.strip, subjects)) or (expect and not subjects):
        raise typer.BadParameter("Name the call to ask about, with --bash CMD or --write PATH.")
    if len(set(expect)) > 1:
        raise typer.BadParameter(
            "One --expect holds for all the calls. For several, use `hookschool test`."
        )
    return probe_cases(commands, paths, expect[0].value if expect else None)


def _run(stand_in: StandIn, cases: Sequence[Case], yes: bool, claude: Path | None) -> list[Result]:
    if not cases:
        return []
    with stand_in:
        if not yes:
            insist_on_consent(_warning(stand_in, cases))
        return run_with_a_bar(stand_in, cases, claude)


def _warning(stand_in: StandIn, cases: Sequence[Case]) -> str:
    warning = warning_text(stand_in, cases)
    if typed := sorted({case.prompt for case in cases if case.prompt and case.prompt[0] == "/"}):
        return visible(f"{warning}\n\nThese will be typed, and may run commands: {' '.join(typed)}")
    return warning


def _write_cases(checkup: Checkup, dangers: Sequence[Result]) -> bool:
    if count := write_first_cases(checkup, dangers):
        cases = "1 case" if count == 1 else f"{count} cases"
        typer.echo(f"\nWrote {cases} to {CASE_FILE}, for `hookschool test`.", err=True)
    else:
        typer.echo(
            f"\nNo case passed, so {CASE_FILE} was not written. A hook that breaks in every "
            "session fails them all: mend it, or leave it out with --skip.",
            err=True,
        )
    return count > 0
