"""Run cases side by side, and judge each."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

from hookschool.cases.batching import batches_of
from hookschool.cases.case import Case
from hookschool.cases.causes import causes_of
from hookschool.cases.expectations import problems_in
from hookschool.cases.outcome import Observed
from hookschool.cases.playing import Play, play_for
from hookschool.cases.problem import Problem
from hookschool.cases.result import Result
from hookschool.harness import Cut, HarnessError, Run, Runner, Scenario, bash, overlay
from hookschool.testing.doubts import doubt_about
from hookschool.testing.scenarios import is_dry, scenario_for
from hookschool.testing.sharing import MAX_CALLS, MAX_TRIALS, own_runs, shares_with
from hookschool.testing.stand_in import Copy, StandIn
from hookschool.testing.trials import Trial

_LEAST_PATIENCE = 2.0  # Claude Code needs some of it to start

_Judged = list[tuple[Play, Result]]


def run_cases(
    stand_in: StandIn,
    cases: Sequence[Case],
    *,
    claude: Path | None = None,
    on_result: Callable[[Result], object] = lambda result: None,
    on_wait: Callable[[], object] | None = None,
) -> list[Result]:
    """In the cases' order. This runs the project's hooks, so ask its user first."""
    plan = stand_in.plan
    claude = _runnable(claude) if claude else None
    plays = [play_for(case, plan.root, plan.home) for case in cases]
    runner = Runner(sandbox=stand_in.sandbox, patience=_LEAST_PATIENCE, on_wait=on_wait)
    jobs = min(runner.jobs, stand_in.most_copies)
    results: dict[int, Result] = {}
    # The runner is left first, so that Ctrl-C ends the runs before the pool waits for them.
    with ThreadPoolExecutor(jobs) as pool, runner:
        if any(map(is_dry, plays)) and claude:
            _insist_on_a_dry_shell(claude, runner)
        most = MAX_TRIALS if all(isinstance(case, Trial) for case in cases) else MAX_CALLS
        waiting = batches_of(plays, partial(shares_with, stand_in), most=most, jobs=jobs)
        under_way: set[Future[tuple[_Judged, list[list[Play]]]]] = set()
        while waiting or under_way:
            while waiting and len(under_way) < jobs:
                under_way.add(pool.submit(_run_batch, waiting.pop(0), stand_in, runner, claude))
            done, under_way = wait(under_way, return_when=FIRST_COMPLETED)
            for judged, left in (future.result() for future in done):
                waiting += left
                for play, result in judged:
                    results[id(play)] = result
                    on_result(result)
    return [results[id(play)] for play in plays]


def _runnable(claude: Path) -> Path:
    if not claude.is_file() or not os.access(claude, os.X_OK):
        raise HarnessError(f"{claude} is not a program. Name Claude Code's binary.")
    return claude.resolve()


def _insist_on_a_dry_shell(claude: Path, runner: Runner) -> None:
    """Another version may take the setting, and use a real shell all the same."""
    insistent = {".claude/settings.json": {"env": {"CLAUDE_CODE_SHELL": "/bin/bash"}}}
    scenario = Scenario([bash("touch ran"), Cut()], dry_shell=True, claude=claude, observe=[])
    run = runner.run(overlay({}, insistent), scenario)
    if "ran" in run.files or not any(call.ran for call in run.calls):
        raise HarnessError(
            "This Claude Code might really run a case's command, so no case was tried."
        )


def _insist_on_a_safe_program(play: Play, stand_in: StandIn) -> None:
    if stand_in.is_unconfined:
        raise HarnessError(
            "A `program` is never run without a sandbox, since only that keeps it from a real "
            "account."
        )
    if is_dry(play) and "CLAUDE_CODE_SHELL" in stand_in.project.env:
        raise HarnessError(
            "The settings name a shell in CLAUDE_CODE_SHELL, so the program's Claude Code might "
            "really run the command. To let it, add `really_run = true`."
        )


def _run_batch(
    plays: Sequence[Play], stand_in: StandIn, runner: Runner, claude: Path | None
) -> tuple[_Judged, list[list[Play]]]:
    """The plays that were judged, and the batches in which the others have to be run."""
    started = time.monotonic()
    try:
        if plays[0].case.program:
            _insist_on_a_safe_program(plays[0], stand_in)
        with stand_in.copy() as copy:
            run = runner.run({}, scenario_for(plays, stand_in, copy, claude), copy.restore)
            runs, may_share = own_runs(plays, run, copy)
            judged = [
                (p, _judge(p, own, stand_in, copy)) for p, own in zip(plays, runs, strict=False)
            ]
    except (HarnessError, OSError) as error:
        may_share = False
        judged = [] if plays[1:] else [(plays[0], Result(plays[0].case, no_verdict=str(error)))]
    seconds = (time.monotonic() - started) / max(len(judged), 1)
    left = list(plays[len(judged) :])
    batches = [left] if may_share and left else [[play] for play in left]
    return [(play, replace(result, seconds=seconds)) for play, result in judged], batches


def _judge(play: Play, run: Run, stand_in: StandIn, copy: Copy) -> Result:
    seen, project = Observed(play, run), stand_in.project
    problems = _outcome_first(problems_in(seen, project), seen)
    doubt = doubt_about(seen, problems, stand_in, copy)
    causes = causes_of(problems, seen, project) if problems and not doubt else ()
    mask = stand_in.mask  # only now, or `not_told` would hold of a secret that was told
    return Result(
        case=play.case,
        run=run,
        outcome=None if doubt else seen.outcome,
        problems=tuple(mask(problem.text) for problem in problems),
        findings=tuple(replace(f, problem=mask(f.problem), fix=mask(f.fix)) for f in causes),
        no_verdict=doubt and mask(doubt),
        told=seen.told,
        shown=seen.shown,
        mask=mask,
    )


def _outcome_first(problems: list[Problem], seen: Observed) -> list[Problem]:
    """The first is taken for the cause, and a hook that never saw the action did not decide it."""
    if not any(problem.kind == "expect" for problem in problems):
        return problems
    own = [None, *seen.own_hooks]
    return sorted(problems, key=lambda problem: problem.kind == "hook" and problem.hook not in own)
