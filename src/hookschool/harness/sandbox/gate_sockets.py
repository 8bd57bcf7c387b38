"""The gate's part in sockets. It makes each one, and keeps a hold on it until it is in use."""

import errno
import os
import socket
import struct
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from ipaddress import IPv4Address, IPv6Address, ip_address

from hookschool.harness.sandbox.policy import Policy
from hookschool.harness.sandbox.seccomp import Question
from hookschool.harness.sandbox.syscalls import syscall

assert sys.platform == "linux"

_Address = tuple[IPv4Address | IPv6Address, int]
_INTERNET = (socket.AF_INET, socket.AF_INET6)
_MOST_HELD, _MOST_SERVERS = 256, 64
_NAME_SERVICE = 53


def _internet_address(raw: bytes) -> _Address | None:
    family, port = int.from_bytes(raw[:2], sys.byteorder), int.from_bytes(raw[2:4], "big")
    if family == socket.AF_INET6:
        host = IPv6Address(raw[8:24])
        return host.ipv4_mapped or host, port
    return (IPv4Address(raw[4:8]), port) if family == socket.AF_INET else None


class Sockets:
    def __init__(
        self,
        policy: Policy,
        own_file: Callable[[Question, bytes], AbstractContextManager[str]],
        on_refusal: Callable[[], object],
    ) -> None:
        self._policy, self._own_file, self._on_refusal = policy, own_file, on_refusal
        self._held: dict[int, socket.socket] = {}  # by inode
        self._workers: dict[int, socket.socket] = {}  # its newest, by thread
        self._servers = deque[_Address](maxlen=_MOST_SERVERS)  # the run's own
        self._lock = threading.Lock()

    def decide(self, question: Question, is_workers: bool) -> None:
        if question.call == "socket":
            self._make(question, is_workers)
        elif is_workers:
            self._follow_the_worker(question)
        elif question.call == "connect":
            self._connect(question)
        elif question.call == "bind":
            self._bind(question)
        elif question.call == "listen":
            self._release(self._held_for(question))
            question.let_through()
        elif address := _internet_address(question.memory(4, 28)):  # a `sendto`
            self._refuse_a_datagram(question, address)
        else:
            question.let_through()  # no socket of the run's takes an address here

    def _make(self, question: Question, is_workers: bool) -> None:
        family, kind, protocol = map(question.number, range(3))
        flags = kind & (socket.SOCK_NONBLOCK | socket.SOCK_CLOEXEC)
        is_stream = kind - flags == socket.SOCK_STREAM and protocol in (0, socket.IPPROTO_TCP)
        if self._policy.network and family in (*_INTERNET, socket.AF_NETLINK):
            made = socket.socket(family, kind - flags, protocol)
        elif is_stream and family in (*_INTERNET, socket.AF_UNIX):
            made = socket.socket(family)
            if family in _INTERNET:
                made.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        elif family in _INTERNET:
            # One that leads nowhere. Looking up `localhost` opens one for UDP and sends nothing.
            made = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        else:
            raise OSError(errno.EAFNOSUPPORT, "not in a run")
        os.set_blocking(made.fileno(), not flags & socket.SOCK_NONBLOCK)
        with self._lock:
            if is_workers:
                self._workers[question.thread] = made
            else:
                self._held[os.fstat(made.fileno()).st_ino] = made
            if len(self._held) > _MOST_HELD:
                del self._held[next(iter(self._held))]
        question.answer_with(made.fileno(), flags & socket.SOCK_CLOEXEC)

    def _follow_the_worker(self, question: Question) -> None:
        """Its descriptors cannot be seen, but it uses each socket straight after making it."""
        if question.call in ("listen", "connect"):
            made = self._workers.pop(question.thread, None)
            if made and question.call == "listen":
                self._note_server(made)
        question.let_through()

    def _held_for(self, question: Question) -> socket.socket | None:
        inode = os.stat(f"/proc/{question.thread}/fd/{question.number(0)}").st_ino
        return self._held.get(inode)

    def _release(self, held: socket.socket | None) -> None:
        """Or it would stay open when the caller closes it."""
        with self._lock:
            self._held = {inode: each for inode, each in self._held.items() if each is not held}

    def _bind(self, question: Question) -> None:
        held = self._held_for(question)
        if held and held.family in _INTERNET:
            raw = question.memory(1, min(question.number(2), 128))
            syscall("bind", held.fileno(), raw, len(raw))
            self._note_server(held)
            self._release(held)
            question.answer()
        else:  # Landlock decides where a socket's file may be
            question.let_through()

    def _note_server(self, server: socket.socket) -> None:
        may_share = server.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT)
        if server.family in _INTERNET and not may_share:
            host, port = server.getsockname()[:2]
            self._servers.append((ip_address(host), port))
            if host == "::" and not server.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY):
                self._servers.append((IPv4Address(0), port))

    def _connect(self, question: Question) -> None:
        held, raw = self._held_for(question), question.memory(1, min(question.number(2), 128))
        address = _internet_address(raw)
        if held is None:
            question.answer(errno.EISCONN)
        elif address is None and held.family == socket.AF_UNIX:
            self._connect_to_a_file(question, held, raw[2:].partition(b"\0")[0])
        elif address and held.family == socket.AF_UNIX:
            self._refuse_a_datagram(question, address)
        elif self._policy.network or (address and self._is_open(address)):
            self._complete(question, held, raw)
        else:
            self._on_refusal()
            is_local = address and address[0].is_loopback
            question.answer(errno.ECONNREFUSED if is_local else errno.ENETUNREACH)

    def _is_open(self, address: _Address) -> bool:
        host, port = address
        is_own = not {address, (type(host)(0), port)}.isdisjoint(list(self._servers))
        return (host.is_loopback or host.is_unspecified) and (is_own or port in self._policy.ports)

    def _connect_to_a_file(self, question: Question, held: socket.socket, path: bytes) -> None:
        """Only to the run's own. Those of Docker or an SSH agent would undo the sandbox."""
        if not path:
            raise OSError(errno.ECONNREFUSED, "an abstract socket")
        with self._own_file(question, path) as file:
            self._complete(question, held, struct.pack("H", socket.AF_UNIX) + file.encode())

    def _complete(self, question: Question, held: socket.socket, raw: bytes) -> None:
        error = 0
        try:
            syscall("connect", held.fileno(), raw, len(raw))
        except BlockingIOError as waiting:
            error = waiting.errno or errno.EINPROGRESS
        if error != errno.EAGAIN and held.type == socket.SOCK_STREAM:
            self._release(held)
        question.answer(error)

    def _refuse_a_datagram(self, question: Question, address: _Address) -> None:
        if question.call == "sendto" or address[1] == _NAME_SERVICE or not address[0].is_loopback:
            self._on_refusal()
        question.answer(errno.ENETUNREACH)
