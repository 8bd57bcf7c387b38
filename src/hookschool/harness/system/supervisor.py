"""Hold a run to its limits, and end every process that it started."""

import os
import select
import shutil
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import psutil

from hookschool.harness.evidence.raw import Stop, StopKind
from hookschool.harness.sandbox.backend import Enclosure
from hookschool.harness.system import limits, processes
from hookschool.harness.system.clock import TICK, OwnClock

_LINGER = 1.5  # how long a process may outlive the session
_ASLEEP_AFTER = 1.5 * TICK


class Stopped(Exception):
    """The run was cut short. `Supervisor.stopped` says why."""


class Supervisor:
    def __init__(self, root: Path, patience: float, enclosure: Enclosure, own_disk: bool) -> None:
        self.stopped: Stop | None = None
        self.refusals: list[tuple[float, float]] = []  # the network was refused between these
        self.outputs: list[Path] = []
        self.clock = OwnClock()
        self.patience = patience
        self.on_sleep: Callable[[], object] | None = None  # called once
        self._root = root
        self._enclosure, self._own_disk = enclosure, own_disk
        self._used_at_first = shutil.disk_usage(root).used
        self._refused: tuple[int, float] | None = None  # how often, when we last looked
        self._family = processes.Family(root)
        self._last_progress = 0.0
        self._started = time.monotonic()
        self._finished = threading.Event()

    def watch(self, lifeline: int) -> None:
        """Stop the run at a limit, or when the other end of the `lifeline` pipe closes."""
        threading.Thread(target=self._patrol, args=(lifeline,), daemon=True).start()

    def note_progress(self) -> None:
        self._last_progress = self.clock.seconds
        self._look_for_refusals()

    def open_ports(self) -> None:
        """Once the set-up is over. Until then a refusal means only a wait for a server."""
        self._enclosure.open_ports()
        self._refused = self._enclosure.refusals(), time.time()

    def _look_for_refusals(self) -> None:
        if before := self._refused:
            looked = time.time()
            self._refused = self._enclosure.refusals(), looked
            if self._refused[0] > before[0]:
                self.refusals.append((before[1], time.time()))

    def stop(self, kind: StopKind, detail: str = "") -> None:
        if self.stopped is None:
            running = [processes.command_of(each) for each in self._family.members()]
            self.stopped = Stop(kind=kind, detail=detail, running=running)
        self._family.end()

    def raise_if_stopped(self) -> None:
        if self.stopped:
            raise Stopped

    def let_settle(self) -> None:
        """Wait until no process is after a core, or they have had a fair time on one."""
        self.note_progress()
        since = len(self.clock.readings)
        while self.clock.seconds < self._last_progress + _LINGER and not self.stopped:
            if not self.clock.wants_a_core(self._family.members(), since):
                return
            time.sleep(0.02)

    def wait_for_hooks(self, seconds: float, spared: Collection[int]) -> None:
        """Each hook has a process session of its own, unlike Claude Code and its servers."""
        others = {os.getsid(0), *spared, None}
        members = self._family.members
        self.wait_until(lambda: others.issuperset(map(processes.session_of, members())), seconds)

    def wait_until(self, is_done: Callable[[], bool], seconds: float) -> None:
        """Or for so long by the run's own clock. Neither counts as being stuck."""
        until = self.clock.seconds + seconds
        while self.clock.seconds < until and not self.stopped and not is_done():
            self.note_progress()
            time.sleep(TICK / 2 if self.clock.asleep_for else 0.01)

    def pause(self, seconds: float, unless: threading.Event) -> None:
        """By the run's own clock. It seldom wakes, since that clock stops while it wants a core."""
        until = self.clock.seconds + seconds
        while (left := until - self.clock.seconds) > 0 and not unless.wait(min(left + TICK, 1)):
            self.note_progress()

    def report_leftovers(self, spared: Collection[int]) -> None:
        """Call it trouble if anything outside the `spared` process sessions outlives the run."""
        if left := self.leftovers(spared):
            self.stop("leftovers", left[-1])

    def leftovers(self, spared: Collection[int], until: float = 0.0) -> list[str]:
        """The commands outside the `spared` process sessions that do not end in a moment.

        They may also have `until` that reading of the run's clock.
        """
        self.note_progress()
        until = max(until, self.clock.seconds + _LINGER)
        while left := [p for p in self._family.members() if processes.session_of(p) not in spared]:
            if self.clock.seconds > until:
                break
            self.note_progress()
            time.sleep(0.02)
        return list(map(processes.command_of, left))

    def end_processes(self) -> None:
        self._family.end()

    def finish(self) -> None:
        self._finished.set()
        self._look_for_refusals()
        self.clock.tick(self._family.members())
        if shortage := self._disk_shortage():  # whatever else went wrong may have come of it
            self.stopped = Stop(kind=shortage, detail="", running=[])
        self._family.end()
        self._family.reap()

    def _patrol(self, lifeline: int) -> None:
        while True:
            cancelled = select.select([lifeline], [], [], TICK)[0]
            if self._finished.is_set():
                return
            if cancelled:
                self.stop("cancelled")
                time.sleep(TICK)
                continue
            running = self._family.members()
            self.clock.tick(running)
            if self.on_sleep and self.clock.asleep_for > _ASLEEP_AFTER:
                self.on_sleep()
                self.on_sleep = None
            if self.clock.seconds - self._last_progress > self.patience:
                self.stop("stuck", f"{self.patience:g}")
            elif self.clock.seconds > (most := limits.STEPS_OF_PATIENCE * self.patience):
                self.stop("slow", f"{most:g}")
            elif time.monotonic() - self._started > limits.wall_limit(self.patience):
                self.stop("starved")
            elif excess := self._disk_shortage() or self._excess(running):
                self.stop(excess)

    def _excess(self, running: list[psutil.Process]) -> StopKind | None:
        with suppress(OSError):
            if any(path.stat().st_size > limits.MAX_OUTPUT_BYTES for path in self.outputs):
                return "program_flood"
        if len(running) > limits.MAX_PROCESSES:
            return "processes"
        if self._own_disk and any(map(processes.has_own_users, running)):
            return "namespace"
        hungry = sum(map(processes.memory_of, running)) > limits.MAX_MEMORY_BYTES
        return "memory" if hungry else None

    def _disk_shortage(self) -> StopKind | None:
        """A full disk is the run's doing only if the run has written that much."""
        with suppress(OSError):
            disk = shutil.disk_usage(self._root)
            is_full = disk.free < limits.MIN_FREE_BYTES
            if is_full or disk.used - self._used_at_first > limits.MAX_DISK_BYTES:
                written = disk.used if self._own_disk else _size_of(self._root)
                if written > limits.MAX_DISK_BYTES:
                    return "disk"
            if is_full:
                return "no_room"
        return None


def _size_of(folder: Path) -> int:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum(os.lstat(path).st_size for path in paths)
