"""Cases on files held in memory. There is no stand-in, so any runner and sandbox can play them."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hookschool.cases.batching import as_if_alone
from hookschool.cases.case import Case
from hookschool.cases.expectations import problems_in, unknowns_in
from hookschool.cases.outcome import Observed
from hookschool.cases.playing import Play, play_for, real_path
from hookschool.cases.result import Result
from hookschool.harness import HOME, PROJECT, Cut, Run, Scenario, Step, User, bash
from hookschool.project import Project, quote

_SETUP_FAILED = "setup-failed"  # a file in the home, which holds the complaint


def path_in_project(name: str) -> str | None:
    """A path that a case names, as a record spells it. None if it leads out of the project."""
    path = real_path(name, Path(PROJECT), Path(HOME))
    return path.relative_to(PROJECT).as_posix() if path.is_relative_to(PROJECT) else None


def session_of(cases: Sequence[Case]) -> Scenario:
    """Several cases have to be Bash calls and no more. Each has its number as its description.

    Of a case's conditions only `setup` applies, so no call is really made.
    """
    first, *others = _plays(cases)
    later: list[Step] = [play.call for play in others if play.call]
    complaint = f'"$HOME"/{_SETUP_FAILED}'
    setup = f"if sh -c {shlex.quote(first.case.setup or '')} 2> {complaint}"
    return Scenario(
        [*first.steps, *later, *([Cut()] if first.ending else [])],
        setup=f"{setup}; then rm -f {complaint}; fi" if first.case.setup else "",
        allowed_tools=[],
        dry_shell=bool(first.case.bash),
        user=User(),
        already_read=[str(first.target)] if first.case.write or first.case.edit else [],
    )


def results_in(run: Run, cases: Sequence[Case]) -> list[Result]:
    """The verdicts on the cases of one `session_of`, without the causes of any failure."""
    if failed := run.files.get(f"{run.scenario.home_folder}{_SETUP_FAILED}"):
        said = f" It said: {quote(failed.text)}." if failed.text.strip() else ""
        return [Result(case, no_verdict=f"The `setup` failed.{said}") for case in cases]
    project, results = Project.of(run), []
    for play in _plays(cases):
        call = run.call(play.call) if play.call and cases[1:] else None
        own = as_if_alone(call, run) if call else run
        paths = {name: path_in_project(name) or "" for name in play.case.files or {}}
        files = {name: run.files[path] for name, path in paths.items() if path in run.files}
        seen = Observed(play, replace(own, files=files))
        problems = problems_in(seen, project)
        doubt = next(unknowns_in(seen, problems), None)
        texts = tuple(problem.text for problem in problems)
        results.append(
            Result(play.case, own, seen.outcome, texts, no_verdict=doubt, told=seen.told)
        )
    return results


def _plays(cases: Sequence[Case]) -> list[Play]:
    plays = []
    for number, case in enumerate(cases):
        play = play_for(case, Path(PROJECT), Path(HOME))
        if case.bash:
            call = bash(case.bash, description=str(number))
            steps = [call if step is play.call else step for step in play.steps]
            play = replace(play, call=call, steps=steps)
        plays.append(play)
    return plays
