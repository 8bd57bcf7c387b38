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
_IDLE_SHARE = 0.03


class OwnClock:
    """Counts what a run spent computing, or asleep by its own choice.

    An endless loop or wait uses it up on any machine, and a busy machine alone never does.
    """

    def __init__(self, sees_threads: bool = sys.platform == "linux") -> None:
        self.seconds = 0.0
        self.readings = [(time.time(), 0.0)]  # the wall clock's time, and this one's
        self._sees_threads = sees_threads
        self._last_tick = time.monotonic()
        self._cpu = 0.0
        self._shares = deque[float](maxlen=5)

    def tick(self, running: Sequence[psutil.Process]) -> None:
        now = time.monotonic()
        elapsed, self._last_tick = now - self._last_tick, now
        own = os.times()
        cpu = own.children_user + own.children_system + sum(map(cpu_seconds_of, running))
        used, self._cpu = max(cpu - self._cpu, 0.0), cpu
        if self._sees_threads:
            wants_a_core = any(map(is_held_up, [*(each.pid for each in running), os.getpid()]))
        else:
            self._shares.append(used / elapsed)
            wants_a_core = sum(self._shares) > _IDLE_SHARE * len(self._shares)
        # A tick that came late shows nothing about the time before it.
        self.seconds += min(elapsed, used if wants_a_core else 1.5 * TICK)
        self.readings.append((time.time(), self.seconds))
