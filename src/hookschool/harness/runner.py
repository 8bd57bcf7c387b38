"""Make runs, as many at a time as the machine has room for."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from io import BufferedReader
from types import TracebackType
from typing import Self, TypeVar

from hookschool.harness.choice import chosen_sandbox
from hookschool.harness.errors import HarnessError, Starved
from hookschool.harness.files import Changes, Files, overlay
from hookschool.harness.job import ASLEEP
from hookschool.harness.one_run import record_of, started
from hookschool.harness.record import Run
from hookschool.harness.sandbox.backend import Sandbox
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.scenario import Scenario
from hookschool.harness.system.capacity import (
    RUN_BYTES,
    free_memory,
    kills_for_memory,
    runs_that_fit,
)
from hookschool.harness.system.launch import Worker, keep_a_spare
from hookschool.harness.system.limits import PATIENCE, wall_limit
from hookschool.harness.system.queue import turn_to_run

_TRIES = 3  # of a run that the machine may have decided
_WORTH_MENTIONING = 0.5  # seconds in the queue
_MOST_ASLEEP = 3  # runs, beside those that have a core
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _NotBegun(Exception):
    pass


class Runner:
    """Safe to share between threads. Leaving its `with` block ends the runs under way.

    Without a `sandbox`, runs get the best that the machine has, which may be none.
    `on_wait` is called once, if other people's runs keep ours waiting. While it `gives_way`, it
    takes only cores that nobody is waiting for.

    A run that only sleeps gives up its core, unless `jobs` asks for no more than so many runs.
    """

    def __init__(
        self,
        jobs: int | None = None,
        *,
        sandbox: Sandbox | None = None,
        patience: float = PATIENCE,
        on_wait: Callable[[], object] | None = None,
        gives_way: bool = False,
    ) -> None:
        fit = runs_that_fit()
        self.jobs = min(jobs or fit, fit)
        self.most_at_once = self.jobs if jobs else self.jobs + _MOST_ASLEEP
        self.gives_way = gives_way
        self._sandbox, self._patience = sandbox, patience
        self._on_wait = on_wait
        self._under_way = threading.Semaphore(self.most_at_once)
        self._awake = threading.Semaphore(self.jobs)
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self.is_cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.cancel()

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            workers = list(self._workers)
        for worker in workers:
            worker.dismiss()

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """Do work that uses this runner, on all its cores, and then be done with the runner."""
        # The runner is left first, so that Ctrl-C ends the runs before the pool waits for them.
        with ThreadPoolExecutor(self.most_at_once) as pool, self:
            return list(pool.map(work, items))

    def run(
        self, files: Files, scenario: Scenario, restore: Callable[[], object] = lambda: None
    ) -> Run:
        """`restore` puts a scenario's site back as it was, should the run be made again."""
        return self._run(files, scenario, restore, threading.Event())

    def run_each(self, files: Files, scenarios: Sequence[Scenario]) -> list[Run]:
        """Side by side. None is begun after one has had trouble, so some may be left out.

        A hook that hangs once would hang in every run, and each would wait out the deadline.
        """
        troubled = threading.Event()

        def run_one(scenario: Scenario) -> Run | None:
            with suppress(_NotBegun):
                return self._run(files, scenario, lambda: None, troubled)
            return None

        pool = ThreadPoolExecutor(self.most_at_once)
        try:
            return list(filter(None, pool.map(run_one, scenarios)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a run

    def _run(
        self,
        files: Files,
        scenario: Scenario,
        restore: Callable[[], object],
        troubled: threading.Event,
    ) -> Run:
        files = overlay(files, scenario.files)
        for _ in range(_TRIES - 1):
            with suppress(Starved):
                return self._run_once(files, scenario, troubled)
            restore()
        try:
            return self._run_once(files, scenario, troubled)
        except Starved as error:
            raise HarnessError(f"{error} Try again when the machine is quieter.") from error

    def _run_once(self, files: Files, scenario: Scenario, troubled: threading.Event) -> Run:
        with self._under_way, ExitStack() as core:
            core.enter_context(self._awake)
            if troubled.is_set():
                raise _NotBegun
            core.enter_context(turn_to_run(self._while_waiting, gives_way=lambda: self.gives_way))
            kills = kills_for_memory()
            try:
                evidence = self._work(files, scenario, core)
            except OSError as error:
                raise HarnessError(f"The run could not be made: {error}") from error
            if kills_for_memory() > kills:
                raise Starved("The machine ran out of memory, and killed a process.")
            run = record_of(evidence, files, scenario)
            if run.trouble:
                troubled.set()
            return run

    def _while_waiting(self, seconds: float) -> None:
        with self._lock:
            self._raise_if_cancelled()
            if self._on_wait and seconds > _WORTH_MENTIONING and not self._workers:
                self._on_wait()
                self._on_wait = None

    def _raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise HarnessError("The run was cancelled.")

    def _work(self, files: Files, scenario: Scenario, core: ExitStack) -> bytes:
        def give_up_if_asleep(evidence: BufferedReader) -> None:
            if evidence.peek(1) == ASLEEP and free_memory() > 2 * RUN_BYTES:
                core.close()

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
            return worker.work(job, wall_limit(patience), give_up_if_asleep)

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
