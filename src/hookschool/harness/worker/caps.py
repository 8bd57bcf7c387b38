"""The caps that a program gave its Claude Code, read from the running processes themselves."""

import re
from contextlib import suppress

import psutil

from hookschool.harness.evidence.raw import Caps

_TURNS = re.compile(r"\0(?:--max-turns[\0=]|CLAUDE_CODE_MAX_TURNS=)(\d+)")
_DOLLARS = re.compile(r"\0--max-budget-usd[\0=]([^\0]+)")


def caps_in_force() -> Caps | None:
    """The lowest, should several sessions be running. None if no process can be read."""
    words: list[str] = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            words += process.cmdline()
            words += map("=".join, process.environ().items())
    if not words:
        return None
    text = "\0".join(["", *words])
    dollars = []
    for amount in _DOLLARS.findall(text):
        with suppress(ValueError):
            dollars.append(float(amount))
    turns = filter(None, map(int, _TURNS.findall(text)))  # 0 is no cap
    return Caps(turns=min(turns, default=None), dollars=min(dollars, default=None))
