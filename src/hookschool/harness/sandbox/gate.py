"""What Landlock leaves open: addresses, a file's mode and times and, on older kernels, signals.

Seccomp stops each such call, and the gate decides it from outside the sandbox. Where a path or an
address decides, the gate makes the call itself, since the caller could swap it after a check.
"""

import errno
import os
import re
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from hookschool.harness.sandbox import landlock
from hookschool.harness.sandbox.gate_sockets import Sockets
from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.sandbox.seccomp import ALLOW, ASK, Question, Rule, refuse
from hookschool.harness.sandbox.syscalls import syscall

assert sys.platform == "linux"

_ALL_BITS = 0xFFFFFFFF
_AT_CWD, _AT_NO_FOLLOW = -100, 0x100
_NEW_USERS = 0x10000000
# For each call that changes a file's details: which of its arguments are the folder or the open
# file, the path, the flags, and the first new value.
_DETAILS = {
    "chmod": (None, 0, None, 1),
    "fchmod": (0, None, None, 1),
    "fchmodat": (0, 1, None, 2),
    "fchmodat2": (0, 1, 3, 2),
    "chown": (None, 0, None, 1),
    "lchown": (None, 0, None, 1),
    "fchown": (0, None, None, 1),
    "fchownat": (0, 1, 4, 2),
    "utimensat": (0, 1, 3, 2),
}
_SOCKET_CALLS = ("socket", "bind", "listen", "connect")
_THREAD_SIGNALS = ("tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
# Programs do without these. They would go round the rest, or reach what the user's others share.
_ABSENT = (
    *("io_uring_setup", "clone3", "utime", "utimes", "futimesat", "file_setattr"),
    *("keyctl", "add_key", "request_key", "pidfd_send_signal"),
    *("shmat", "shmctl", "msgsnd", "msgrcv", "msgctl", "semop", "semtimedop", "semctl"),
)
_ATTRIBUTES = (
    *("setxattr", "lsetxattr", "fsetxattr", "setxattrat"),
    *("removexattr", "lremovexattr", "fremovexattr", "removexattrat"),
)


def rules_for(policy: Policy, version: int) -> Iterator[Rule]:
    """`version` is Landlock's. Without Landlock, the run's user has to look after the files."""
    denied = refuse(errno.EPERM)
    yield from (Rule(call, refuse(errno.ENOSYS)) for call in _ABSENT)
    yield from (Rule(call, denied, 0, _NEW_USERS, _NEW_USERS) for call in ("unshare", "clone"))
    yield from (Rule(call, ASK) for call in (*_SOCKET_CALLS, "kill"))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # such a pair can send to any other socket
        yield Rule("socketpair", denied, 1, 0xF, kind)
    if not policy.network:  # these would connect too
        for call, flags in (("sendto", 3), ("sendmsg", 2), ("sendmmsg", 3)):
            yield Rule(call, denied, flags, socket.MSG_FASTOPEN, socket.MSG_FASTOPEN)
        yield from (Rule("sendto", ALLOW, 5, _ALL_BITS, 0), Rule("sendto", ASK))
    yield from (Rule("prlimit64", ALLOW, 0, _ALL_BITS, 0), Rule("prlimit64", ASK))
    if version:
        yield from (Rule(call, ASK) for call in _DETAILS)
        yield from (Rule(call, refuse(errno.ENOTSUP)) for call in _ATTRIBUTES)
    if 0 < version < landlock.COVERS_TRUNCATION:
        yield from (Rule("truncate", denied), Rule("openat2", refuse(errno.ENOSYS)))
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # neither counts as writing
            for call, flags in (("open", 1), ("openat", 2)):
                yield Rule(call, denied, flags, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
    if version < landlock.COVERS_SIGNALS:
        yield from (Rule(call, ASK) for call in _THREAD_SIGNALS)
        # These name a process for the kernel to signal: F_SETOWN, its _EX, FIOSETOWN and SIOCSPGRP.
        for call, request in (("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)):
            yield Rule(call, denied, 1, _ALL_BITS, request)


class Gate:
    """Every process of the run descends from the gate's own, and `worker` is the first."""

    def __init__(self, policy: Policy, worker: int, on_refusal: Callable[[], object]) -> None:
        self._writable = [path.resolve() for path in policy.writable]
        self._worker = worker
        self._sockets = Sockets(policy, self._own_file, on_refusal)

    def decide(self, question: Question) -> None:
        if question.call == "connect":  # it may take a while
            threading.Thread(target=self._decide, args=(question,), daemon=True).start()
        else:
            self._decide(question)

    def _decide(self, question: Question) -> None:
        is_workers = self._is_workers(question.thread)
        try:
            if question.call in (*_SOCKET_CALLS, "sendto"):
                self._sockets.decide(question, is_workers)
            elif is_workers:  # which is ours, and whose memory nobody can read
                question.let_through()
            elif question.call in _DETAILS:
                self._change_details(question)
            else:
                self._signal(question)
        except OSError as error:
            question.answer(error.errno or errno.EPERM)
        except (ValueError, OverflowError):
            question.answer(errno.EINVAL)

    def _is_workers(self, thread: int) -> bool:
        return os.path.exists(f"/proc/{self._worker}/task/{thread}")

    def _signal(self, question: Question) -> None:
        target = question.number(0)
        if target > 0:
            aimed_at = [target]
        else:
            group = -target or os.getpgid(question.thread)
            aimed_at = [pid for pid in psutil.pids() if _group_of(pid) == group or target == -1]
        if not aimed_at:
            question.answer(errno.ESRCH)
        elif all(map(self._may_be_signalled, aimed_at)):
            question.let_through()
        else:
            question.answer(errno.EPERM)

    def _may_be_signalled(self, pid: int) -> bool:
        try:
            parents = psutil.Process(pid).parents()
        except psutil.NoSuchProcess:
            return True  # the kernel will say so
        return not self._is_workers(pid) and any(each.pid == os.getpid() for each in parents)

    def _change_details(self, question: Question) -> None:
        start, name, flags, value = _DETAILS[question.call]
        path = b""
        if name is not None and question.arguments[name]:
            path = question.memory(name, 4096).partition(b"\0")[0]
        folder = _AT_CWD if start is None else question.number(start)
        keeps_to_link = flags is not None and question.arguments[flags] & _AT_NO_FOLLOW
        follow = not (path and (keeps_to_link or question.call == "lchown"))
        with self._own_file(question, path, folder, follow) as file:
            if question.call == "utimensat":
                times = question.memory(value, 32) if question.arguments[value] else 0
                syscall("utimensat", _AT_CWD, file.encode(), times, 0)
            elif "chown" in question.call:
                os.chown(file, question.number(value), question.number(value + 1))
            else:
                os.chmod(file, question.arguments[value] & 0o7777)
        question.answer()

    @contextmanager
    def _own_file(
        self, question: Question, path: bytes, folder: int = _AT_CWD, follow: bool = True
    ) -> Iterator[str]:
        """A name, which cannot be swapped, for the file that is meant. It has to be the run's."""
        process = f"/proc/{question.thread}"
        start = f"{process}/cwd" if folder == _AT_CWD else f"{process}/fd/{folder}"
        name = re.sub(r"^/proc/(thread-)?self(?=/)|^/dev(?=/fd/)", process, os.fsdecode(path))
        meant = os.path.join(start, name) if name else start
        descriptor = os.open(meant, os.O_PATH | (0 if follow else os.O_NOFOLLOW))
        try:
            held = f"/proc/self/fd/{descriptor}"
            if not any(map(Path(os.readlink(held)).is_relative_to, self._writable)):
                raise PermissionError(errno.EACCES, "outside the run")
            yield held
        finally:
            os.close(descriptor)


def _group_of(pid: int) -> int | None:
    with suppress(OSError):
        return os.getpgid(pid)
    return None
