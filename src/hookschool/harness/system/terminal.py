"""Give a program a terminal of its own, and show that one in ours.

It never holds the real one, in which it could type commands or signal the shell.
"""

import fcntl
import os
import select
import signal
import socket
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import IO

# All that the program inherits.
_VARIABLES = ("TERM", "COLORTERM", "COLORFGBG", "NO_COLOR")
# Cursor on; bracketed paste, focus, theme and extended-key reports off; colours back to normal.
_PLAIN_MODES = b"\x1b[?25h\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[<u\x1b[>4m\x1b[0m"
_KEYBOARD, _SCREEN = 0, 1


@dataclass(frozen=True)
class Terminal:
    """The program's end, as descriptors that a worker inherits."""

    device: int
    suspensions: int  # a byte comes out when the program is suspended, and one goes in to resume it
    variables: dict[str, str]

    def take(self) -> None:
        """Make it the controlling terminal of this process, which has to lead a session."""
        fcntl.ioctl(self.device, termios.TIOCSCTTY, 0)

    def wait_for(self, program: int) -> int:
        """Put a process group in the foreground until it ends, and return its status."""
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        os.tcsetpgrp(self.device, program)
        while os.WIFSTOPPED(status := os.waitpid(program, os.WUNTRACED)[1]):
            if os.WSTOPSIG(status) in (signal.SIGTSTP, signal.SIGSTOP):
                with suppress(OSError):
                    os.write(self.suspensions, b".")
                    os.read(self.suspensions, 1)
            with suppress(OSError):
                os.killpg(program, signal.SIGCONT)
        return os.waitstatus_to_exitcode(status)


class Window:
    """Our end."""

    def __init__(self, stack: ExitStack) -> None:
        self._modes = termios.tcgetattr(_KEYBOARD)
        self._device, theirs = os.openpty()
        for descriptor in (self._device, theirs):
            stack.callback(os.close, descriptor)
        termios.tcsetattr(theirs, termios.TCSANOW, self._modes)
        self._suspensions, told = map(stack.enter_context, socket.socketpair())
        variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        self.terminal = Terminal(theirs, told.fileno(), variables)
        stack.callback(signal.signal, signal.SIGWINCH, signal.signal(signal.SIGWINCH, self._resize))
        stack.callback(self._put_back)
        self._resize()

    def show_until(self, ended: IO[bytes]) -> None:
        """Until there is something to read from `ended`, and nothing left to show."""
        tty.setraw(_KEYBOARD, termios.TCSANOW)
        sources = [self._device, ended.fileno(), self._suspensions.fileno(), _KEYBOARD]
        while True:
            ready = select.select(sources, [], [])[0]
            if self._device in ready:
                with open(_SCREEN, "wb", closefd=False) as screen:
                    screen.write(os.read(self._device, 2**16))
            elif ended.fileno() in ready:
                return
            elif self._suspensions.fileno() in ready:
                self._suspend()
            if _KEYBOARD in ready:
                if not (keys := os.read(_KEYBOARD, 1024)):
                    raise KeyboardInterrupt  # it has hung up
                os.write(self._device, keys)

    def _suspend(self) -> None:
        self._suspensions.recv(1)
        termios.tcsetattr(_KEYBOARD, termios.TCSANOW, self._modes)
        os.killpg(0, signal.SIGTSTP)
        tty.setraw(_KEYBOARD, termios.TCSANOW)
        self._resize()
        self._suspensions.send(b".")

    def _resize(self, *_: object) -> None:
        termios.tcsetwinsize(self._device, termios.tcgetwinsize(_SCREEN))

    def _put_back(self) -> None:
        """A Claude Code that is killed cannot."""
        with suppress(termios.error, OSError):  # it has hung up
            termios.tcsetattr(_KEYBOARD, termios.TCSANOW, self._modes)
            os.write(_SCREEN, _PLAIN_MODES)


@contextmanager
def open_window() -> Iterator[Window]:
    with ExitStack() as stack:
        yield Window(stack)
