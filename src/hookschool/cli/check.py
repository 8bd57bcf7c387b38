"""`hookschool check`."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from hookschool import __version__, workspace
from hookschool.cli.common import WorkspaceOption, progress_bar, say, say_waiting
from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import TreeRefused, claude_version
from hookschool.knowledge.clutter import CLUTTER
from hookschool.render.text import report_text, timeline_text
from hookschool.workspace import Workspace


def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="EXERCISE", help="Exercises or lessons. By default, all."),
    ] = None,
    folder: WorkspaceOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reports as JSON.")] = False,
    timeline: Annotated[
        bool, typer.Option("--timeline", help="Show each run, with payloads and hook output.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check an exercise again whenever its files change.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Run an answer even if nothing has changed.")
    ] = False,
) -> None:
    """Grade exercises. Exits 0 if all passed, 1 if not, and 2 if they could not be graded."""
    here = Workspace.find(folder)
    entries = here.course.select(names or [])

    def check_and_print(chosen: Sequence[Entry]) -> list[Report]:
        with progress_bar("Checking", len(chosen)) as advance:
            reports = workspace.check(here, chosen, advance, say_waiting, again)
        if as_json:
            _print_json(reports)
        else:
            _print_text(reports, timeline)
        return reports

    if watch:
        _watch(here, entries, check_and_print)
        return
    statuses = {report.status for report in check_and_print(entries)}
    raise typer.Exit(2 if "error" in statuses else 0 if statuses == {"passed"} else 1)


def _watch(
    here: Workspace,
    entries: Sequence[Entry],
    check_and_print: Callable[[Sequence[Entry]], object],
) -> None:
    import watchfiles

    def is_work(_: object, path: str) -> bool:
        return CLUTTER.isdisjoint(Path(path).relative_to(here.root).parts)

    def contents(entry: Entry) -> object:
        try:
            return here.files(entry)
        except (TreeRefused, OSError) as error:  # an editor may be halfway through a save
            return str(error)

    # Comparing contents ignores swap files that came and went, and saves that changed nothing.
    # The first pass comes from the timeout, so the watch is in place before anything is read.
    checked: dict[Entry, object] = {}
    for changes in watchfiles.watch(
        here.root, watch_filter=is_work, rust_timeout=200, yield_on_timeout=True
    ):
        now = {entry: contents(entry) for entry in entries} if changes or not checked else checked
        if edited := [entry for entry in entries if now[entry] != checked.get(entry)]:
            checked = now
            check_and_print(edited)
            typer.echo("Watching for changes. Ctrl-C stops.\n", err=True)


def _print_json(reports: list[Report]) -> None:
    versions = {"course_version": __version__, "claude_code_version": claude_version()}
    typer.echo(json.dumps({"exercises": [r.as_json() for r in reports], **versions}, indent=2))


def _print_text(reports: list[Report], timeline: bool) -> None:
    # One line for each exercise that is still to come would scroll the verdicts off the screen.
    shown = [each for each in reports if each.status != "not_started" or len(reports) == 1]
    for report in shown:
        whole = report_text(report)
        say(whole.partition("\n")[0] if report.status == "passed" and len(reports) > 1 else whole)
        for run in report.runs if timeline else ():
            say(f"\n{timeline_text(run, opened=True)}")
    if len(reports) > 1:
        passed = sum(report.status == "passed" for report in reports)
        rest = f", {len(reports) - len(shown)} not started" if len(shown) < len(reports) else ""
        say(f"\n{passed} of {len(reports)} passed{rest}.")
    elif reports[0].status == "failed" and not timeline:
        name = reports[0].id
        say(f"\nAdd --timeline to see the run, or try `hookschool hint {name}`.")
        if reports[0].recalled:
            say("These files were run before, and that is their verdict. --again runs them anyway.")
