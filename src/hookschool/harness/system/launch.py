"""Start a worker, hand it its job, and be sure that it ends."""

import atexit
import compileall
import pickle
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from io import BufferedReader
from pathlib import Path

from hookschool.harness.environment import PYTHON, PYTHON_ENVIRONMENT
from hookschool.harness.errors import HarnessError
from hookschool.harness.system.ports import ports_set_aside

_GRACE = 20.0  # for a worker to clean up, however busy the machine is
_MAX_EVIDENCE_BYTES = 96 * 2**20
_HARNESS = Path(__file__).parents[1]


@cache
def _compile_the_harness() -> None:
    """In its sandbox a worker cannot keep its bytecode, and would compile it for every run."""
    compileall.compile_dir(_HARNESS, quiet=2)


class Worker:
    def __init__(self, sandbox: Sequence[str], user: int | None, lent: Sequence[int] = ()) -> None:
        """`lent` has descriptors for it to inherit."""
        _compile_the_harness()
        # In its own session Ctrl-C misses it, so it always gets to clean up.
        self._process = subprocess.Popen(
            [*sandbox, *PYTHON, _HARNESS / "worker/start.py"],
            env=PYTHON_ENVIRONMENT | ports_set_aside(),
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            pass_fds=lent,
            user=user,
            group=user,
            extra_groups=None if user is None else [],
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def work(
        self,
        job: object,
        seconds: float,
        meanwhile: Callable[[BufferedReader], object] | None = None,
    ) -> bytes:
        """Its evidence. It keeps its own time, so `seconds` is only a last resort.

        `meanwhile` is given the pipe that the evidence will come from, before that is read.
        """
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin is not None
        assert isinstance(stdout, BufferedReader)
        assert stderr is not None
        last_resort = threading.Timer(seconds + _GRACE, self._process.kill)
        last_resort.daemon = True
        last_resort.start()
        with stderr:
            try:
                with suppress(BrokenPipeError, ValueError):  # it died or was dismissed
                    stdin.write(pickle.dumps(job))
                    stdin.flush()
                if meanwhile:
                    meanwhile(stdout)
                evidence = stdout.read(_MAX_EVIDENCE_BYTES)
            finally:
                last_resort.cancel()
                stdout.close()
                self.dismiss()
            if not evidence or evidence.isspace():
                complaint = stderr.read().decode(errors="replace").strip()[-600:]
                raise HarnessError(f"The run ended without a record. {complaint}".strip())
        return evidence

    def dismiss(self) -> None:
        """Closing its stdin tells a worker to end all that it started, then itself."""
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        watchdog = threading.Timer(_GRACE, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        self._process.wait()  # with a timeout of its own, it would poll
        watchdog.cancel()


_spares: dict[tuple[object, ...], Worker] = {}


def keep_a_spare(sandbox: Sequence[str], user: int | None) -> None:
    """Have Python start while the caller does something else. A worker makes only one run.

    Bubblewrap ends with the thread that started it, so call this from one that lasts.
    """
    if (user, *sandbox) not in _spares:
        _spares[user, *sandbox] = Worker(sandbox, user)


def take_worker(sandbox: Sequence[str], user: int | None, lent: Sequence[int] = ()) -> Worker:
    spare = None if lent else _spares.pop((user, *sandbox), None)
    return spare if spare and spare.is_alive else Worker(sandbox, user, lent)


@atexit.register
def _dismiss_spares() -> None:
    while _spares:
        _spares.popitem()[1].dismiss()
