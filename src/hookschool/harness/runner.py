"""Make runs, as many at a time as the machine has room for."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import Self, TypeVar

from hookschool.harness.choice import chosen_sandbox
from hookschool.harness.errors import HarnessError, Starved
from hookschool.harness.files import Changes, Files, overlay
from hookschool.harness.one_run import record_of, started
from hookschool.harness.record import Run
from hookschool.harness.sandbox.backend import Sandbox
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.capacity import kills_for_memory, runs_that_fit
from hookschool.harness.system.launch import Worker, keep_a_spare
from hookschool.harness.system.limits import PATIENCE, wall_limit
from hookschool.harness.system.queue import turn_to_run

_TRIES = 3  # of a run that the machine may have decided
_WORTH_MENTIONING = 0.5  # seconds in the queue
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Runner:
    """Safe to share between threads. Leaving its `with` block ends the runs under way.

    Without a `sandbox`, runs get the best that the machine has, which may be none.
    `on_wait` is called once, if other people's runs keep ours waiting.
    """

    def __init__(
        self,
        jobs: int | None = None,
        *,
        sandbox: Sandbox | None = None,
        patience: float = PATIENCE,
        on_wait: Callable[[], object] | None = None,
    ) -> None:
        fit = runs_that_fit()
        self.jobs = min(jobs or fit, fit)
        self._sandbox, self._patience = sandbox, patience
        self._on_wait = on_wait
        self._slots = threading.Semaphore(self.jobs)
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.cancel()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            workers = list(self._workers)
        for worker in workers:
            worker.dismiss()

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Do work that uses this runner, on all its cores, and then be done with the runner."""
        # The runner is left first, so that Ctrl-C ends the runs before the pool waits for them.
        with ThreadPoolExecutor(self.jobs) as pool, self:
            return list(pool.map(work, items))

    def run(
        self, files: Files, scenario: Scenario, restore: Callable[[], object] = lambda: None
    ) -> Run:
        """`restore` puts a scenario's site back as it was, should the run be made again."""
        files = overlay(files, scenario.files)
        for _ in range(_TRIES - 1):
            with suppress(Starved):
                return self._run_once(files, scenario)
            restore()
        try:
            return self._run_once(files, scenario)
        except Starved as error:
            raise HarnessError(f"{error} Try again when the machine is quieter.") from error

    def _run_once(self, files: Files, scenario: Scenario) -> Run:
        with self._slots, turn_to_run(self._while_waiting):
            kills = kills_for_memory()
            try:
                evidence = self._work(files, scenario)
            except OSError as error:
                raise HarnessError(f"The run could not be made: {error}") from error
            if kills_for_memory() > kills:
                raise Starved("The machine ran out of memory, and killed a process.")
        return record_of(evidence, files, scenario)

    def _while_waiting(self, seconds: float) -> None:
        with self._lock:
            self._raise_if_cancelled()
            if self._on_wait and seconds > _WORTH_MENTIONING and not self._workers:
                self._on_wait()
                self._on_wait = None

    def _raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise HarnessError("The run was cancelled.")

    def _work(self, files: Files, scenario: Scenario) -> bytes:
        sandbox, patience = (
            self._sandbox or chosen_sandbox().sandbox,
            max(self._patience, scenario.patience),
        )
        with ExitStack() as stack:
            with self._lock:
                self._raise_if_cancelled()
                worker, job = stack.enter_context(started(files, scenario, patience, sandbox))
                self._workers.add(worker)
            stack.callback(self._forget, worker)
            return worker.work(job, wall_limit(patience))

    def _forget(self, worker: Worker) -> None:
        with self._lock:
            self._workers.discard(worker)


def warm_up() -> None:
    """Get ready for a plain runner's next run. Call it from a thread that lasts."""
    with suppress(HarnessError, OSError):  # the run itself will report it
        sandbox = chosen_sandbox().sandbox
        with sandbox.launcher(Policy()) as words:
            keep_a_spare(words, sandbox.user_for(Policy()))


def run(files: Changes, scenario: Scenario) -> Run:
    """Make a single run."""
    with Runner() as runner:
        return runner.run(overlay({}, files), scenario)
