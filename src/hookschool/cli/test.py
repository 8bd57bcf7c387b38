"""`hookschool test`."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from hookschool.cases import CASE_FILE, Case, Result, read_cases, unreached
from hookschool.cases.case_file import shared_keys
from hookschool.cli.common import progress_bar, say
from hookschool.cli.running import (
    ClaudeOption,
    NetworkOption,
    NoSandboxOption,
    exit_code_of,
    insist_on_consent,
    run_with_a_bar,
    stand_in_for,
    with_network,
)
from hookschool.harness import write_whole
from hookschool.project import open_project
from hookschool.render.cases import junit_xml, results_text, warning_text
from hookschool.render.costs import costs_text, counted
from hookschool.render.harder import harder_text
from hookschool.render.replay import replay_text
from hookschool.testing import StandIn
from hookschool.testing.costs import Costs
from hookschool.testing.harder import Search, save_findings
from hookschool.testing.replay import read_past, replay, transcripts_of

_MOST_REPLAYED = 10_000


@dataclass
class _Testing:
    """Each source of cases adds its part to the report."""

    stand_in: StandIn
    claude: Path | None
    costs: Costs
    texts: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    exit_codes: set[int] = field(default_factory=set)

    def play(self, cases: Sequence[Case], label: str = "Testing") -> list[Result]:
        results = run_with_a_bar(self.stand_in, cases, self.claude, label) if cases else []
        self.costs.add(results)
        return results

    def harder(self, results: Sequence[Result], save_to: Path | None) -> None:
        search = Search(self.stand_in, results)
        found = search.findings(lambda cases: self.play(cases, "Trying other spellings"))
        self._add(harder_text(found), found.as_json(), found.exit_code)
        if save_to:
            self.texts.append(
                f"Added {counted(save_findings(save_to, found), 'case')} to {CASE_FILE}."
            )

    def replay(self, most: int, conditions: dict[str, Any]) -> None:
        project = self.stand_in.project
        files = transcripts_of(project)
        with progress_bar("Reading transcripts", len(files)) as advance:
            past = read_past(files, project.root, most, advance)
        found = replay(past, self.stand_in, conditions, lambda cases: self.play(cases, "Replaying"))
        self._add(replay_text(found, project), {"replay": found.as_json()}, found.exit_code)

    def _add(self, text: str, fields: dict[str, Any], exit_code: int) -> None:
        self.texts.append(text)
        self.fields |= fields
        self.exit_codes.add(exit_code)


def test(
    folder: Annotated[Path, typer.Argument(metavar="PROJECT")] = Path(),
    harder: Annotated[
        bool, typer.Option("--harder", help="Also try other spellings of each blocked call.")
    ] = False,
    save: Annotated[
        bool, typer.Option("--save", help="Append what --harder finds to the case file.")
    ] = False,
    last_calls: Annotated[
        int | None,
        typer.Option(
            "--replay",
            metavar="N",
            min=1,
            max=_MOST_REPLAYED,
            help="Also ask the hooks about the last N calls of your own sessions.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Run the hooks without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write them as JUnit XML.")
    ] = None,
    claude: ClaudeOption = None,
    network: NetworkOption = False,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Run a project's hook tests. Exits 0 if all pass, 1 if one fails, and 2 if it cannot tell."""
    if save and not harder:
        raise typer.BadParameter("--save keeps what --harder finds, so add --harder.")
    if last_calls and no_sandbox:
        raise typer.BadParameter("--replay needs the sandbox, which keeps your past calls here.")
    project, file = open_project(folder), folder / CASE_FILE
    has_cases = harder or not last_calls or os.path.lexists(file)
    cases = with_network(read_cases(file), network) if has_cases else []
    with stand_in_for(project, no_sandbox) as stand_in:
        if not yes:
            insist_on_consent(warning_text(stand_in, cases))
        testing = _Testing(stand_in, claude, Costs(project))
        results = testing.play(cases)
        if harder:
            testing.harder(results, file if save else None)
        if last_calls:
            testing.replay(last_calls, shared_keys(file) if has_cases else {})
    idle = unreached(project, results) if has_cases else []
    if as_json:
        report = {
            "cases": [result.as_json() for result in results],
            "unreached": [
                {"event": h.event, "command": h.command, **h.place()._asdict()} for h in idle
            ],
            "hooks": [cost.as_json() for cost in testing.costs.hooks],
        }
        typer.echo(json.dumps(report | testing.fields, indent=2))
    else:
        costs = costs_text(testing.costs)
        own = results_text(project, results, idle, costs) if has_cases else costs
        say("\n\n".join(filter(None, [own, *testing.texts])))
    if junit:
        write_whole(junit, junit_xml(results))
    codes = {exit_code_of(results), *testing.exit_codes}
    raise typer.Exit(1 if 1 in codes else max(codes))
