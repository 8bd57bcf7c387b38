"""Calls that hookschool derives or finds itself, by the hundred, and only asks the hooks about."""

import os
from dataclasses import dataclass
from pathlib import Path

from hookschool.cases.case import Case
from hookschool.harness import MAX_FILE_BYTES
from hookschool.testing.stand_in import StandIn
from hookschool.testing.stand_in.copies import PLACEHOLDER


@dataclass(frozen=True, kw_only=True)
class Trial(Case):
    """Its call is never made, and follows others in a session whatever their hooks left behind."""


def text_in(stand_in: StandIn, path: Path) -> str | None:
    """A file of the project as the hooks find it. None if it is missing, or not the project's."""
    plan, real = stand_in.plan, os.path.realpath(path)
    if real in plan.withheld:
        return PLACEHOLDER.decode()
    if not Path(real).is_relative_to(plan.root) or not os.path.isfile(real):
        return None
    try:
        with open(real, "rb") as file:
            return (plan.altered.get(real) or file.read(MAX_FILE_BYTES)).decode(errors="replace")
    except OSError:
        return None


def unique_line(text: str, unlike: str = "") -> str:
    """Claude Code refuses an edit of text that is not there just once, before any hook sees it."""
    lines = (line.strip() for line in text.splitlines()[:200])
    return next(
        (line for line in lines if line not in ("", unlike) and text.count(line) == 1), text
    )
