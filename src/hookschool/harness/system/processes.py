"""Find, measure and end the processes that a worker started."""

import ctypes
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

MAX_WRITTEN_FILE_BYTES = 64 * 2**20

_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36
_Value = TypeVar("_Value")


def adopt_orphans() -> None:
    """Hooks run in sessions of their own, where killing a process group misses them."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def confine_this_process(*, private: bool) -> None:
    """Limits that every descendant inherits. `private` keeps them out of our memory and pipes."""
    adopt_orphans()
    limits = {resource.RLIMIT_FSIZE: MAX_WRITTEN_FILE_BYTES, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = 2 * 2**30  # Claude Code does not start with much less
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, int(not private), 0, 0, 0)
    for kind, limit in limits.items():
        with suppress(ValueError):  # the limit in force is lower already
            resource.setrlimit(kind, (limit, limit))


def _unless_gone(ask: Callable[[], _Value], otherwise: _Value) -> _Value:
    with suppress(psutil.Error, OSError):
        return ask()
    return otherwise


def is_alive(process: psutil.Process) -> bool:
    return _unless_gone(lambda: process.status() != psutil.STATUS_ZOMBIE, False)


def memory_of(process: psutil.Process) -> int:
    return _unless_gone(lambda: process.memory_info().rss, 0)


def session_of(process: psutil.Process) -> int | None:
    return _unless_gone(lambda: os.getsid(process.pid), None)


def command_of(process: psutil.Process) -> str:
    return _unless_gone(lambda: " ".join(process.cmdline())[:200], "a process")


def cpu_seconds_of(process: psutil.Process) -> float:
    """With those of the children that it has waited for."""
    return _unless_gone(lambda: sum(process.cpu_times()[:4]), 0.0)


def is_held_up(pid: int) -> bool:
    """Whether a thread other than this one is after a core or the disk. Linux only."""
    threads: list[str] = _unless_gone(lambda: os.listdir(f"/proc/{pid}/task"), [])
    for thread in set(threads) - {str(threading.get_native_id())}:
        status = _unless_gone(Path(f"/proc/{pid}/task/{thread}/stat").read_bytes, b"")
        if status.rpartition(b") ")[2][:1] in (b"R", b"D"):
            return True
    return False


def has_own_users(process: psutil.Process) -> bool:
    """Whether it made a user namespace, in which it could mount a disk that nobody watches."""
    mapping = "/proc/{}/uid_map".format
    ours = _unless_gone(Path(mapping("self")).read_bytes, b"")
    return _unless_gone(Path(mapping(process.pid)).read_bytes, ours) != ours


class Family:
    """The processes of one run, which happens in the folder `root`."""

    def __init__(self, root: Path, adopts_orphans: bool = sys.platform == "linux") -> None:
        self._root = root
        self._adopts_orphans = adopts_orphans
        self._born = psutil.Process().create_time()
        self._seen: set[psutil.Process] = set()

    def members(self) -> list[psutil.Process]:
        found = psutil.Process().children(recursive=True)
        if not self._adopts_orphans:
            self._seen = {each for each in (*self._seen, *self._strays()) if each.is_running()}
            self._seen.update(found)
            found = list(self._seen)
        return list(filter(is_alive, found))

    def _strays(self) -> list[psutil.Process]:
        """Orphans that left between two looks, known by working in the run's folder."""
        found = []
        for process in psutil.process_iter(["ppid", "create_time"]):
            if process.info["ppid"] == 1 and (process.info["create_time"] or 0) >= self._born:
                with suppress(psutil.Error):
                    if Path(process.cwd()).is_relative_to(self._root):
                        found += [process, *process.children(recursive=True)]
        return found

    def end(self) -> None:
        if os.getpid() == 1:  # in the sandbox, one signal reaches all, and no fork can outrun it
            with suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)
        while running := self.members():
            # Freezing them first keeps a forking process from outrunning the kill.
            for act in (psutil.Process.suspend, psutil.Process.kill):
                for process in running:
                    with suppress(psutil.Error):
                        act(process)
            time.sleep(0.005)

    def reap(self) -> None:
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
