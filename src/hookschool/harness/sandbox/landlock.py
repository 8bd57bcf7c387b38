"""Landlock: the kernel's own allow-list of files, which any user may put on a process."""

import os
import stat
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.sandbox.syscalls import syscall
from hookschool.harness.sandbox.view import view_of

_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_ON_A_FILE = _EXECUTE | _WRITE | _READ | _TRUNCATE
_MAKE_DEVICES = 1 << 6 | 1 << 11
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
# The first version of Landlock to cover each of these.
COVERS_TRUNCATION, COVERS_SIGNALS = 3, 6

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
# Landlock keeps a run out of other processes' memory, environment and open files in /proc.
_KERNEL = ("/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup")


def kernel_version() -> int:
    """Of Landlock's interface, or 0 where there is none."""
    with suppress(OSError):
        return syscall("landlock_create_ruleset", 0, 0, 1) if sys.platform == "linux" else 0
    return 0


def restrict(policy: Policy, version: int) -> None:
    """For good, this process and all that it starts."""
    everything = (1 << min(12 + version, 15)) - 1  # versions 2 and 3 each add a right
    scoped = _SIGNALS_AND_ABSTRACT_SOCKETS if version >= COVERS_SIGNALS else 0
    handled = struct.pack("QQQ", everything, 0, scoped)
    ruleset = syscall("landlock_create_ruleset", handled, len(handled), 0)
    try:
        for path, rights in _rules(policy, everything & ~_MAKE_DEVICES):
            _allow(ruleset, path, rights & everything)
        syscall("landlock_restrict_self", ruleset, 0)
    finally:
        os.close(ruleset)


def _rules(policy: Policy, on_its_own: int) -> Iterator[tuple[str, int]]:
    view = view_of(policy)
    around_the_hidden = {
        up for path, shown in view.marks.items() if not shown for up in path.parents
    }

    def read(path: Path) -> Iterator[tuple[str, int]]:
        """A rule holds for a whole tree, so one that holds something hidden is listed in parts."""
        if path not in around_the_hidden:
            yield str(path), _EXECUTE | _READ | _LIST
            return
        yield str(path), _LIST  # Python cannot import from a folder without it
        with suppress(OSError):
            for child in path.iterdir():
                if child not in view.marks:
                    yield from read(child)

    for path, shown in view.marks.items():
        if shown:
            yield from read(path)
    yield from ((path, _READ | _LIST) for path in _KERNEL)
    yield from ((path, _READ | _WRITE | _TRUNCATE) for path in _DEVICES)
    yield from ((str(path), on_its_own) for path in policy.writable)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, getattr(os, "O_PATH", 0) | os.O_NOFOLLOW)
    except OSError:
        return
    try:
        mode = os.fstat(descriptor).st_mode
        if not stat.S_ISLNK(mode):  # where it leads has rules of its own
            fitting = rights if stat.S_ISDIR(mode) else rights & _ON_A_FILE
            syscall("landlock_add_rule", ruleset, 1, struct.pack("=Qi", fitting, descriptor), 0)
    finally:
        os.close(descriptor)
