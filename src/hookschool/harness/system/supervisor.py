"""Hold a run to its limits, and end every process that it started."""

import ctypes
import os
import resource
import select
import shutil
import signal
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import psutil

MAX_OUTPUT_BYTES = 2**20
MAX_PROCESSES = 100
MAX_MEMORY_BYTES = 1536 * 2**20
MAX_WRITTEN_FILE_BYTES = 64 * 2**20

_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36


class Stopped(Exception):
    """The run was cut short. `Supervisor.trouble` says why."""


def confine_this_process() -> None:
    """Limits that every descendant inherits, and a claim on their orphans."""
    limits = {resource.RLIMIT_FSIZE: MAX_WRITTEN_FILE_BYTES, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = 2 * 2**30  # Claude Code does not start with much less
        libc = ctypes.CDLL(None)
        # Hooks run in sessions of their own, where killing a process group misses them.
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # keeps hooks out of our pipes in /proc
    for kind, limit in limits.items():
        with suppress(ValueError):  # the limit in force is lower already
            resource.setrlimit(kind, (limit, limit))


class Supervisor:
    def __init__(self, home: Path) -> None:
        self.trouble: dict[str, str] | None = None
        self.outputs: list[Path] = []
        self._home = str(home)
        self._finished = threading.Event()

    def watch(self, deadline: float, lifeline: int) -> None:
        """Stop the run at a limit, or when the other end of the `lifeline` pipe closes."""
        threading.Thread(target=self._patrol, args=(deadline, lifeline), daemon=True).start()

    def stop(self, kind: str, detail: str = "") -> None:
        self.trouble = self.trouble or {"kind": kind, "detail": detail}
        self.end_all()

    def raise_if_stopped(self) -> None:
        if self.trouble:
            raise Stopped

    def report_leftovers(self, spared: Collection[int]) -> None:
        """Call it trouble if anything outside the `spared` process sessions outlives the run."""
        if self._disk_is_full():
            self.stop("disk")
        patience = time.monotonic() + 1.5
        while left := [p for p in self._descendants() if _session_of(p) not in spared]:
            if time.monotonic() > patience:
                self.stop("leftovers", _command_of(left[-1]))
                return
            time.sleep(0.02)

    def end_all(self) -> None:
        if os.getpid() == 1:  # in the sandbox, one signal reaches all, and no fork can outrun it
            with suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)
        while running := self._descendants():
            # Freezing them first keeps a forking process from outrunning the kill.
            for act in (psutil.Process.suspend, psutil.Process.kill):
                for process in running:
                    with suppress(psutil.Error):
                        act(process)
            time.sleep(0.005)

    def finish(self) -> None:
        self._finished.set()
        self.end_all()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass

    def _patrol(self, deadline: float, lifeline: int) -> None:
        ends_at = time.monotonic() + deadline
        while not self._finished.is_set():
            if select.select([lifeline], [], [], 0.2)[0]:
                self.stop("cancelled")
                time.sleep(0.05)
            elif time.monotonic() > ends_at:
                self.stop("deadline", f"{deadline:.0f}")
            elif excess := self._excess():
                self.stop(excess)

    def _excess(self) -> str | None:
        with suppress(OSError):
            if any(path.stat().st_size > MAX_OUTPUT_BYTES for path in self.outputs):
                return "program_flood"
        if self._disk_is_full():
            return "disk"
        running = self._descendants()
        if len(running) > MAX_PROCESSES:
            return "processes"
        return "memory" if sum(map(_memory_of, running)) > MAX_MEMORY_BYTES else None

    def _disk_is_full(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self._home).free < 2**20
        return False

    def _descendants(self) -> list[psutil.Process]:
        found = psutil.Process().children(recursive=True)
        if sys.platform != "linux":  # no subreaper, so orphans are known by their pretend home
            for process in psutil.process_iter(["environ"]):
                if (process.info["environ"] or {}).get("HOME") == self._home:
                    found.append(process)
        return [process for process in found if _is_alive(process)]


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _memory_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _session_of(process: psutil.Process) -> int | None:
    with suppress(OSError):
        return os.getsid(process.pid)
    return None


def _command_of(process: psutil.Process) -> str:
    with suppress(psutil.Error):
        return " ".join(process.cmdline())[:200]
    return "a process"
