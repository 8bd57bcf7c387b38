"""What the benchmark measures with: a command's cost, the yardstick, and the phases of a run."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from hookschool.harness import Files, Say, Scenario, bash, chosen_sandbox, overlay
from hookschool.harness.model.server import serve_model
from hookschool.harness.one_run import started
from hookschool.harness.script import Reply
from hookschool.harness.system.limits import PATIENCE, wall_limit
from hookschool.harness.worker.stage import Stage


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float = 0.0  # of it and of all that it waited for
    own_megabytes: float = 0.0  # without what it started


def measure(
    *command: object, cwd: Path, env: Mapping[str, str], memory: bool = False, exits: int = 0
) -> Cost:
    """Sampling memory slows a run a little."""
    peak, own, start, before = 0, 0, time.perf_counter(), os.times()
    with tempfile.TemporaryFile("w+") as output:
        words = [sys.executable, *map(str, command)]
        process = psutil.Popen(words, cwd=cwd, env=env, stdout=output, stderr=subprocess.DEVNULL)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, _memory_of(process))
                own = max(own, process.memory_info().rss)
            time.sleep(0.05)
        if process.wait() != exits:
            raise RuntimeError(f"{command} exited {process.returncode}")
        seconds = time.perf_counter() - start
        output.seek(0)
        now = os.times()
        cpu = (
            now.children_user + now.children_system - before.children_user - before.children_system
        )
        return Cost(seconds, peak / 1e6, output.read(), cpu, own / 1e6)


def _memory_of(process: psutil.Process) -> int:
    """With all that it started.

    Between vfork and exec a child reports its parent's memory, so the lower of two looks counts.
    """
    totals = []
    for _ in range(2):
        sizes: list[Any] = [each.memory_full_info() for each in (process, *process.children(True))]
        totals.append(sum(getattr(size, "pss", size.rss) for size in sizes))
    return int(min(totals))


def bare_script() -> float:
    replies: list[Reply] = [bash("git status"), bash("ls"), Say("Done.")]
    with (
        tempfile.TemporaryDirectory() as folder,
        serve_model(lambda _: (replies.pop(0), f"toolu_{len(replies)}")) as url,
    ):
        stage = Stage(Path(folder), Scenario([]), shares_the_machine=False)
        stage.lay_out({})
        script = Path(__file__).resolve().with_name("bare_sdk_script.py")
        cost = measure(script, cwd=stage.project, env=stage.environment(url))
    assert cost.output == "success 3\n", cost.output
    return cost.seconds


def phases_of(files: Files, scenario: Scenario) -> dict[str, float]:
    """The seconds of one run, by the times in its own evidence."""
    files, sandbox = overlay(files, scenario.files), chosen_sandbox().sandbox
    start = time.time()
    with started(files, scenario, PATIENCE, sandbox) as (worker, job):
        evidence = json.loads(worker.work(job, wall_limit(PATIENCE)))
    end = time.time()
    moments = {
        "": start,
        "the worker's Python starts": evidence["clock"][0][0],
        "the project and its remote are set up": evidence["log"][0]["at"],
        "Claude Code starts": evidence["requests"][0]["at"],
        "Claude Code plays the calls, with their hooks": evidence["requests"][-1]["at"],
        "Claude Code and the worker end": end,
    }
    return {name: at - before for (_, before), (name, at) in pairwise(moments.items())}
