"""A clock that stands still while a run waits for the machine."""

import os
import sys
import time
from collections import deque
from collections.abc import Sequence

import psutil

from hookschool.harness.system.processes import cpu_seconds_of, is_held_up

TICK = 0.1
# Where threads' states are hidden, a run that lately got this much of a core is taken to want one.
_BUSY_SHARE = 0.03
_TICKS_OF_MEMORY = 2
_DOZING_SHARE = 0.25  # of a core, which is enough for a loop that polls


class OwnClock:
    """Counts what a run spent computing, or asleep by its own choice.

    An endless loop or wait uses it up on any machine, and a busy machine alone never does.
    """

    def __init__(self, sees_threads: bool = sys.platform == "linux") -> None:
        self.seconds = 0.0
        self.asleep_for = 0.0  # since it last did any work to speak of
        self.readings = [(time.time(), 0.0)]  # the wall clock's time, and this one's
        self._sees_threads = sees_threads
        self._last_tick = time.monotonic()
        self._total = 0.0
        self._by_process: dict[int, float] = {}
        self._lately_busy = deque[bool](maxlen=_TICKS_OF_MEMORY)

    def tick(self, running: Sequence[psutil.Process]) -> None:
        now = time.monotonic()
        elapsed, self._last_tick = now - self._last_tick, now
        if self._sees_threads:
            used = self._used_in_all(running)
            wants_a_core = self.wants_a_core(running) or is_held_up(os.getpid())
        else:
            used = self._used_by_each(running, elapsed)
            wants_a_core = any(self._lately_busy)
        # A tick that came late shows nothing about the time before it.
        self.seconds += min(elapsed, used if wants_a_core else 1.5 * TICK)
        is_asleep = not wants_a_core and used < _DOZING_SHARE * elapsed
        self.asleep_for = self.asleep_for + elapsed if is_asleep else 0.0
        self.readings.append((time.time(), self.seconds))

    def wants_a_core(self, running: Sequence[psutil.Process], since: int = 0) -> bool:
        """Where only its use of one shows that, it takes some ticks after the reading `since`."""
        if self._sees_threads:
            return any(is_held_up(each.pid) for each in running)
        return len(self.readings) < since + _TICKS_OF_MEMORY or any(self._lately_busy)

    def _used_in_all(self, running: Sequence[psutil.Process]) -> float:
        own = os.times()
        total = own.children_user + own.children_system + sum(map(cpu_seconds_of, running))
        used, self._total = max(total - self._total, 0.0), total
        return used

    def _used_by_each(self, running: Sequence[psutil.Process], elapsed: float) -> float:
        """On a Mac, what a process has used is forgotten when it ends."""
        before, now = self._by_process, {each.pid: cpu_seconds_of(each) for each in running}
        used = sum(max(seconds - before.get(pid, 0.0), 0.0) for pid, seconds in now.items())
        self._by_process = now
        # One tick of the processor's own clock is no sign of work.
        self._lately_busy.append(used > max(_BUSY_SHARE * elapsed, 0.011))
        return used
