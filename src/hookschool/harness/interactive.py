"""Lend this terminal to the interactive Claude Code, on a throwaway copy of some files."""

import json
import os
import pickle
import re
import subprocess
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from hookschool.harness.errors import HarnessError
from hookschool.harness.evidence.reader import states_of
from hookschool.harness.evidence.trouble import MESSAGES
from hookschool.harness.files import Files, overlay
from hookschool.harness.scenario import Scenario

# All that the session inherits.
_TERMINAL_VARIABLES = ("TERM", "COLORTERM", "COLORFGBG", "NO_COLOR")
# Cursor on; bracketed paste, focus, theme and extended-key reports off; colours back to normal.
_PLAIN_MODES = b"\x1b[?25h\x1b[?2004l\x1b[?1004l\x1b[?2031l\x1b[<u\x1b[>4m\x1b[0m"
# Claude Code's own records are its history, its hidden files and the folders in ~/.claude.
_WORTH_SHOWING_IN_HOME = re.compile(r"[^.].*|\.claude/(?!history\.jsonl)(hooks/|logs/)?[^./][^/]*")


@dataclass(frozen=True)
class Terminal:
    keyboard: int
    screen: int
    foreground: int  # a process group
    variables: dict[str, str]


@dataclass(frozen=True)
class Visit:
    """What a live session did to its copy."""

    before: Files
    after: Files
    remote_moved: bool
    trouble: str | None  # why it was cut short, in plain words


def visit(files: Files, scenario: Scenario) -> Visit:
    """Returns when the user leaves. The scenario's script is not played."""
    command = [sys.executable, "-I", "-X", "utf8", "-m", "hookschool.harness.worker.live"]
    # Leaving the block, or dying, closes the worker's stdin. That tells it to end everything.
    with (
        _borrowed_terminal() as terminal,
        subprocess.Popen(
            command,
            env={},
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=(terminal.keyboard, terminal.screen),
            process_group=0,
        ) as worker,
    ):
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            worker.stdin.write(pickle.dumps((overlay(files, scenario.files), scenario, terminal)))
            worker.stdin.flush()
            evidence = worker.stdout.read()
        except KeyboardInterrupt:
            worker.communicate()
            raise
    if not evidence:
        raise HarnessError("The live session ended without a record.")
    return _read(json.loads(evidence), scenario.home_folder)


@contextmanager
def _borrowed_terminal() -> Iterator[Terminal]:
    """A Claude Code that is killed cannot put the terminal back as it was, so this does."""
    variables = {name: os.environ[name] for name in _TERMINAL_VARIABLES if name in os.environ}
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


def _read(evidence: dict[str, Any], home: str) -> Visit:
    trouble, status = evidence["trouble"], evidence["status"]
    if trouble and status is None:
        raise HarnessError(f"The session could not start. {_in_words(trouble)}")
    before, after = (
        {
            name: file
            for name, file in state.items()
            if not name.startswith(home) or _WORTH_SHOWING_IN_HOME.fullmatch(name[len(home) :])
        }
        for state in states_of(evidence["snapshots"])
    )
    exited = f"Claude Code exited with status {status}." if status else None
    pushed = evidence["snapshots"][-1]["remote_moved"]
    return Visit(before, after, pushed, _in_words(trouble) if trouble else exited)


def _in_words(trouble: dict[str, str]) -> str:
    otherwise = "The project could not be set up (is git installed?): {detail}"
    return MESSAGES.get(trouble["kind"], otherwise).format(detail=trouble["detail"])
