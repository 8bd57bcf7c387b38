"""Seccomp: refuse some system calls, and hand others to a process outside the sandbox."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from hookschool.harness.sandbox.syscalls import ARCHITECTURE, NUMBERS, syscall

ASK = 0x7FC00000
ALLOW = 0x7FFF0000
_LOAD, _MASK, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_OTHER_INTERFACE = 0x40000000  # x32's calls have numbers of their own
_NEW_LISTENER, _UNINTERRUPTED = 1 << 3, 1 << 5
_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_NAMES = {number: name for name, number in NUMBERS.items()}


def refuse(error: int) -> int:
    return 0x00050000 | error


class Rule(NamedTuple):
    """The first that fits decides. It fits if `argument & mask == value`, in the low 32 bits."""

    call: str
    action: int
    argument: int = 0
    mask: int = 0
    value: int = 0


def program_for(rules: Iterable[Rule]) -> list[tuple[int, int, int, int]]:
    foreign = (_RETURN, 0, 0, refuse(errno.ENOSYS))
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, ARCHITECTURE), foreign]
    program += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _OTHER_INTERFACE), foreign]
    for rule in (rule for rule in rules if rule.call in NUMBERS):
        program += [
            (_LOAD, 0, 0, 0),
            (_IF_EQUAL, 0, 4, NUMBERS[rule.call]),
            (_LOAD, 0, 0, 16 + 8 * rule.argument),
            (_MASK, 0, 0, rule.mask),
            (_IF_EQUAL, 0, 1, rule.value),
            (_RETURN, 0, 0, rule.action),
        ]
    return [*program, (_RETURN, 0, 0, ALLOW)]


def install(rules: Iterable[Rule]) -> int:
    """For good. It returns the descriptor from which the questions are read."""
    program = program_for(rules)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    with suppress(OSError):  # the second flag takes Linux 5.19
        return syscall("seccomp", 1, _NEW_LISTENER | _UNINTERRUPTED, header)
    return syscall("seccomp", 1, _NEW_LISTENER, header)


@dataclass(frozen=True)
class Question:
    """A system call that waits for its answer."""

    listener: int
    id: int
    thread: int
    call: str
    arguments: tuple[int, ...]

    def number(self, index: int) -> int:
        """An argument that is a C `int`."""
        return ctypes.c_int(self.arguments[index]).value

    def memory(self, index: int, size: int) -> bytes:
        """What an argument points to. The caller may change it later, so act on this copy."""
        with open(f"/proc/{self.thread}/mem", "rb", buffering=0) as memory:
            return os.pread(memory.fileno(), size, self.arguments[index])

    def answer(self, error: int = 0) -> None:
        """In the call's place, which is not made."""
        self._send(struct.pack("QqiI", self.id, 0, -error, 0))

    def let_through(self) -> None:
        self._send(struct.pack("QqiI", self.id, 0, 0, 1))

    def answer_with(self, descriptor: int, flags: int) -> None:
        request = struct.pack("QIIII", self.id, 2, descriptor, 0, flags)
        syscall("ioctl", self.listener, _ADD_DESCRIPTOR, request)

    def _send(self, response: bytes) -> None:
        with suppress(FileNotFoundError):  # the caller has ended
            syscall("ioctl", self.listener, _SEND, response)


def next_question(listener: int) -> Question:
    received = ctypes.create_string_buffer(80)
    syscall("ioctl", listener, _RECEIVE, received)
    id, thread, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", received.raw)
    return Question(listener, id, thread, _NAMES[number], tuple(arguments))
