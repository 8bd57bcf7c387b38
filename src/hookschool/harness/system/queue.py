"""One queue for all the runs on a machine, whoever started them: a locked file for each core.

It only keeps runs quick. A verdict does not rest on it, so a slot that is unusable is passed over.
"""

import fcntl
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from hookschool.harness.system.capacity import RUN_BYTES, Share, free_memory, shares

FOLDER = Path("/tmp")
# A check that was suspended with Ctrl-Z keeps its locks.
ABANDONED_AFTER = 90.0
_POLL = 0.04


@contextmanager
def turn_to_run(
    while_waiting: Callable[[float], object],
    folder: Path = FOLDER,
    gives_way: Callable[[], bool] = lambda: False,
) -> Iterator[None]:
    """Enter once a core and enough memory are free.

    `while_waiting` hears how long it has been, and may raise to give up. For as long as it
    `gives_way`, it comes after everybody else, and does not count as waiting.
    """
    with ExitStack() as held:
        if "HOOKSCHOOL_RUN" not in os.environ:  # a run inside a run has its turn already
            for share in shares():
                _wait_for(share, folder, while_waiting, gives_way, held)
        yield


def is_anybody_waiting(folder: Path = FOLDER) -> bool:
    for share in shares():
        with _opened(_waiting_mark(share, folder)) as mark:
            if _is_fresh(mark):
                return True
    return False


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[int]:
    """A queue of one. Without `wait`, it raises BlockingIOError if another process has the turn.

    A child that inherits the descriptor keeps the turn until it ends.
    """
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield file.fileno()


def _waiting_mark(share: Share, folder: Path) -> Path:
    return folder / f".hookschool-{share.name}-waiting"


def _is_fresh(mark: int | None) -> bool:
    return mark is not None and _age(mark) < 4 * _POLL


def _wait_for(
    share: Share,
    folder: Path,
    while_waiting: Callable[[float], object],
    gives_way: Callable[[], bool],
    held: ExitStack,
) -> None:
    since = time.monotonic()
    with _opened(_waiting_mark(share, folder)) as mark:
        # Without a pause, a whole class's grading would take each slot back as it gave it up.
        if _is_fresh(mark):
            time.sleep(random.uniform(0, 2 * _POLL))
        while (gives_way() and _is_fresh(mark)) or not _take_slot(share, folder, held):
            if not gives_way():
                _touch(mark)
            while_waiting(time.monotonic() - since)
            time.sleep(random.uniform(0, 2 * _POLL))


def _take_slot(share: Share, folder: Path, held: ExitStack) -> bool:
    in_use = 0
    for number in count():
        if in_use == share.cores or (in_use == 1 and free_memory() < RUN_BYTES):
            break
        with ExitStack() as trial:
            slot = trial.enter_context(_opened(folder / f".hookschool-{share.name}-{number}"))
            try:
                if slot is not None:
                    fcntl.flock(slot, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.001)  # its holder may be about to touch it
                in_use += slot is not None and _age(slot) < ABANDONED_AFTER
                continue
            _touch(slot)
            held.push(trial.pop_all())
            return True
    return False


@contextmanager
def _opened(path: Path) -> Iterator[int | None]:
    descriptor = None
    with suppress(OSError):
        # In /tmp, asking to create another user's file is refused even though it exists.
        create = 0 if os.path.lexists(path) else os.O_CREAT | os.O_EXCL
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | create)
        if create:
            os.fchmod(descriptor, 0o666)
    try:
        yield descriptor
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _age(descriptor: int) -> float:
    return abs(time.time() - os.fstat(descriptor).st_mtime)


def _touch(descriptor: int | None) -> None:
    if descriptor is not None:
        with suppress(OSError):
            os.utime(descriptor)
