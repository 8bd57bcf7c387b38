"""Lend this terminal to another program, and get it back as it was."""

import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

# All that the program inherits.
_VARIABLES = ("TERM", "COLORTERM", "COLORFGBG", "NO_COLOR")
# Cursor on; bracketed paste, focus, theme and extended-key reports off; colours back to normal.
_PLAIN_MODES = b"\x1b[?25h\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[<u\x1b[>4m\x1b[0m"


@dataclass(frozen=True)
class Terminal:
    keyboard: int
    screen: int
    foreground: int  # a process group
    variables: dict[str, str]


@contextmanager
def borrowed_terminal() -> Iterator[Terminal]:
    """A Claude Code that is killed cannot put the terminal back as it was, so this does."""
    variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    terminal = Terminal(os.dup(0), os.dup(1), os.getpgrp(), variables)
    modes = termios.tcgetattr(terminal.keyboard)
    try:
        yield terminal
    finally:
        with suppress(termios.error, OSError):  # it has hung up
            termios.tcsetattr(terminal.keyboard, termios.TCSANOW, modes)
            for descriptor in (terminal.keyboard, terminal.screen):
                os.set_blocking(descriptor, True)
            os.write(terminal.screen, _PLAIN_MODES)
        os.close(terminal.keyboard)
        os.close(terminal.screen)
