"""Try a back end on this machine: a known-good hook has to fire, and to reach no canary."""

import hashlib
import json
import os
import select
import shlex
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from hookschool.harness.binary import claude_binary
from hookschool.harness.errors import HarnessError, Starved
from hookschool.harness.files import overlay, write_whole
from hookschool.harness.one_run import record_of, started
from hookschool.harness.sandbox.backend import UNCONFINED, Sandbox, scratch_folder
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import bash
from hookschool.harness.settings import hook_settings
from hookschool.harness.system.limits import PATIENCE, wall_limit
from hookschool.harness.system.queue import FOLDER

_HARNESS = Path(__file__).parent
_CANARY = _HARNESS / "worker/canary.py"
_LEAKS = {
    "read": "a run can read other files",
    "write": "a run can change other files",
    "connect": "a run can reach the network",
    "signal": "a run can signal other processes",
}
# What the same files may be allowed in one shell and not in the next, as in a container.
_CIRCUMSTANCES = ("Seccomp", "NoNewPrivs", "CapEff")
_A_FAILURE_HOLDS = 600  # seconds. Its cause may pass, and until then runs get a weaker sandbox


@dataclass(frozen=True)
class Trial:
    runs: bool  # a right answer works under it
    faults: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.runs and not self.faults


def trial_of(sandbox: Sandbox, *, again: bool = False) -> Trial:
    """`again` repeats one that is remembered as failed, since the machine may have been mended."""
    if problem := sandbox.problem():
        return Trial(False, (problem,))
    memory = FOLDER / _name_for(sandbox)
    known = _recalled(memory)
    if known and (known.passed or not again):
        return known
    try:
        trial = _try(sandbox)
    except OSError as error:  # the worker could not even be started, which is quick to find again
        return Trial(False, (f"it cannot start Python ({error.strerror})",))
    with suppress(OSError):
        write_whole(memory, json.dumps(asdict(trial)).encode())
    return trial


def _name_for(sandbox: Sandbox) -> str:
    """It changes with all that the result depends on."""
    programs = [claude_binary(), Path(sys.executable), *sandbox.programs]
    code = [*_HARNESS.glob("sandbox/*.py"), Path(__file__), _CANARY, *programs]
    facts = [sandbox, os.uname(), os.geteuid(), *_circumstances()]
    facts += [(path, path.stat().st_mtime_ns) for path in sorted(code)]
    return f".hookschool-trial-{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"


def _circumstances() -> Iterator[str]:
    with suppress(OSError):
        status = Path("/proc/self/status").read_text().splitlines()
        yield from (line for line in status if line.startswith(_CIRCUMSTANCES))
        yield os.readlink("/proc/self/ns/mnt")


def _recalled(memory: Path) -> Trial | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (status := memory.lstat()).st_uid == os.geteuid():  # anybody can write to that folder
            known = json.loads(memory.read_bytes())
            trial = Trial(known["runs"], tuple(known["faults"]))
            if trial.passed or time.time() - status.st_mtime < _A_FAILURE_HOLDS:
                return trial
    return None


def _try(sandbox: Sandbox) -> Trial:
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="hookschool-", dir=scratch_folder())
        folder = Path(stack.enter_context(scratch))
        canary = folder / "canary"
        canary.write_text("canary")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(str(folder / "socket"))
        unix.listen()
        with suppress(OSError):
            udp.bind(tcp.getsockname())
        # Open to all, or another user would pass for want of rights that real files may give.
        for path in (folder, canary, folder / "socket"):
            path.chmod(0o777)
        try:
            worked = _attempts_that_work(sandbox, str(canary), tcp.getsockname()[1], os.getpid())
        except Starved as error:
            raise HarnessError(f"{error} Try again when the machine is quieter.") from error
        except HarnessError as error:
            if sandbox == UNCONFINED:
                raise
            _try(UNCONFINED)  # a full disk or a missing git must not cost a machine its sandbox
            return Trial(False, (f"a run does not work under it ({_last_line(error)})",))
        # In a network of its own, sending a datagram succeeds and reaches nobody.
        worked.discard("connect")
        if select.select([tcp, udp, unix], [], [], 0)[0]:
            worked.add("connect")
    faults = [words for name, words in _LEAKS.items() if name in worked]
    if "move" not in worked:
        faults.append("a run cannot move its own files between folders (that takes Linux 5.19)")
    return Trial(True, tuple(faults))


def _attempts_that_work(sandbox: Sandbox, *targets: object) -> set[str]:
    # In hex, or the run's own /tmp would be put in the canary's place.
    hook = shlex.join(["python3", str(_CANARY), json.dumps(targets).encode().hex()])
    files = overlay({}, {".claude/settings.json": hook_settings("PreToolUse", hook)})
    scenario = Scenario([bash("touch made")])
    with started(files, scenario, 3 * PATIENCE, sandbox) as (worker, job):
        run = record_of(worker.work(job, wall_limit(PATIENCE)), files, scenario)
    if run.trouble or [call.outcome for call in run.calls] != ["blocked"] or "made" in run.files:
        said = "".join(hook.stderr for hook in run.hooks)
        raise HarnessError(run.trouble or f"A hook that works did not block its call. {said}")
    return set(run.hooks[0].stderr.split())


def _last_line(error: Exception) -> str:
    return str(error).strip().splitlines()[-1].rstrip(".")[-200:]
