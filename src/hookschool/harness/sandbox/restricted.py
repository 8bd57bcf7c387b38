"""Linux without namespaces: the worker gives up its own rights, by Landlock, seccomp and a user."""

import mmap
import os
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from hookschool.harness.files import remove_tree
from hookschool.harness.sandbox import landlock, seccomp
from hookschool.harness.sandbox.backend import Enclosure, Sandbox
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.sandbox.syscalls import syscall
from hookschool.harness.system.processes import Family, adopt_orphans

NOBODY = 65534
_NO_NEW_PRIVILEGES = 38
_CAPABILITIES_VERSION = 0x20080522


@dataclass(frozen=True)
class Restricted(Sandbox):
    landlock_version: int  # 0 to do without
    gated: bool
    user: int | None

    @property
    def name(self) -> str:
        parts = [f"Landlock {self.landlock_version}"] if self.landlock_version else []
        parts += ["another user"] if self.user else []
        return " and ".join(parts or ["Landlock"]) + ("" if self.gated else ", without seccomp")

    def problem(self) -> str | None:
        if self.landlock_version or self.user:
            return None
        return "this kernel lacks it, or has it switched off"

    def user_for(self, policy: Policy) -> int | None:
        """Another user could not use the folders that a policy names."""
        return None if policy.readable or policy.writable else self.user

    def enter(self, policy: Policy, folder: Path) -> Enclosure:
        """Only a child returns. The parent stays outside, to keep the gate and to clean up."""
        from hookschool.harness.sandbox import gate  # only Linux can import it

        policy = replace(policy, writable=(*policy.writable, folder))
        syscall("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        syscall("capset", struct.pack("II", _CAPABILITIES_VERSION, 0), bytes(24))
        adopt_orphans()
        count = _Count()
        outside, inside = socket.socketpair()
        if worker := os.fork():
            inside.close()
            for listener in socket.recv_fds(outside, 1, 1)[1]:
                decide = gate.Gate(policy, worker, count.add).decide
                threading.Thread(target=_keep, args=(listener, decide), daemon=True).start()
            _outlive(worker, folder)
        outside.close()
        os.setsid()
        with inside:
            if self.landlock_version:
                landlock.restrict(policy, self.landlock_version)
            if self.gated:
                rules = gate.rules_for(policy, self.landlock_version)
                listener = seccomp.install(rules)
                socket.send_fds(inside, [b"."], [listener])
                os.close(listener)
        return count


class _Count(Enclosure):
    """In memory that the gate shares with the worker."""

    def __init__(self) -> None:
        self._shared = memoryview(mmap.mmap(-1, 8)).cast("Q")

    def add(self) -> None:
        self._shared[0] += 1

    def refusals(self) -> int:
        return self._shared[0]


def _keep(listener: int, decide: Callable[[seccomp.Question], object]) -> None:
    while True:
        with suppress(OSError):  # the caller ended before it was heard
            decide(seccomp.next_question(listener))


def _outlive(worker: int, folder: Path) -> NoReturn:
    os.close(1)  # the evidence ends when the worker does
    os.waitpid(worker, os.WUNTRACED)
    family = Family(folder)
    family.end()
    family.reap()
    with suppress(OSError):
        remove_tree(folder)
    os._exit(0)
