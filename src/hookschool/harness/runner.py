"""Start workers, a bounded number at a time, and be sure that they end."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self, TypeVar

from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence.reader import read_evidence
from hookschool.harness.files import Changes, Files, overlay
from hookschool.harness.record import Run
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.jail import jail_command, jail_problem, write_managed
from hookschool.harness.worker.stage import PYTHON_ENVIRONMENT

DEADLINE = 14.0
_GRACE = 4.0
_MAX_EVIDENCE_BYTES = 96 * 2**20
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _patience() -> float:
    """On an overloaded machine, such as a workshop's server, slow is not the same as stuck."""
    return min(max(os.getloadavg()[0] / (2 * (os.cpu_count() or 1)), 1.0), 5.0)


class Runner:
    """Safe to share between threads. Leaving its `with` block ends the runs under way."""

    def __init__(
        self,
        jobs: int | None = None,
        *,
        jailed: bool = False,
        deadline: float = DEADLINE,
        wrapper: Sequence[str] = (),
    ) -> None:
        self.jobs = jobs or core_count()
        self._jailed = jailed
        self._wrapper = wrapper  # words to put before the command of a worker that is not jailed
        self._deadline = deadline
        self._slots = threading.Semaphore(self.jobs)
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._roster = threading.Lock()
        self._cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.cancel()

    def cancel(self) -> None:
        with self._roster:
            self._cancelled = True
            workers = list(self._workers)
        for worker in workers:
            _dismiss(worker)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Do work that uses this runner, on all its cores, and then be done with the runner."""
        # The runner is left first, so that Ctrl-C ends the runs before the pool waits for them.
        with ThreadPoolExecutor(self.jobs) as pool, self:
            return list(pool.map(work, items))

    def run(self, files: Files, scenario: Scenario) -> Run:
        files = overlay(files, scenario.files)
        with self._slots, tempfile.TemporaryDirectory(prefix="hookschool-") as scratch:
            evidence = self._work(files, scenario, Path(scratch))
        try:
            return read_evidence(json.loads(evidence), files, scenario)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise HarnessError(f"The record of the run cannot be read: {error!r}") from error

    def _command(self, scenario: Scenario, scratch: Path) -> list[str]:
        command = [sys.executable, "-P", "-X", "utf8", "-m", "hookschool.harness.worker.headless"]
        if not self._jailed and scenario.managed is None:
            return [*self._wrapper, *command]
        if problem := jail_problem():
            raise HarnessError(f"This run needs a sandbox, and {problem}.")
        managed = None if scenario.managed is None else write_managed(scratch, scenario.managed)
        return [*jail_command(managed), *command]

    def _work(self, files: Files, scenario: Scenario, scratch: Path) -> bytes:
        command = self._command(scenario, scratch)
        deadline = self._deadline * _patience()
        with self._roster, (scratch / "stderr").open("wb") as stderr:
            if self._cancelled:
                raise HarnessError("The run was cancelled.")
            # In its own session Ctrl-C misses it, so it always gets to clean up.
            worker = subprocess.Popen(
                command,
                env=PYTHON_ENVIRONMENT,
                cwd="/",
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
            self._workers.add(worker)
        assert worker.stdin is not None
        assert worker.stdout is not None
        last_resort = threading.Timer(deadline + _GRACE * _patience(), worker.kill)
        last_resort.daemon = True
        last_resort.start()
        try:
            with suppress(BrokenPipeError, ValueError):  # it died or was dismissed
                worker.stdin.write(pickle.dumps((dict(files), scenario, deadline)))
                worker.stdin.flush()
            evidence = worker.stdout.read(_MAX_EVIDENCE_BYTES)
        finally:
            last_resort.cancel()
            worker.stdout.close()
            _dismiss(worker)
            with self._roster:
                self._workers.discard(worker)
        if not evidence:
            complaint = (scratch / "stderr").read_text(errors="replace").strip()[-600:]
            raise HarnessError(f"The run ended without a record. {complaint}".strip())
        return evidence


def _dismiss(worker: subprocess.Popen[bytes]) -> None:
    """Closing its stdin tells a worker to end all that it started, then itself."""
    assert worker.stdin is not None
    with suppress(BrokenPipeError):
        worker.stdin.close()
    try:
        worker.wait(_GRACE)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()


def run(files: Changes, scenario: Scenario) -> Run:
    """Make a single run."""
    with Runner() as runner:
        return runner.run(overlay({}, files), scenario)
