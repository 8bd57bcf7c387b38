"""Diagnose the hooks of a real project: from its files, and by asking Claude Code about a call."""

from hookschool.diagnosis import CannotExamine, open_project
from hookschool.doctor.checkup import Checkup, examine
from hookschool.doctor.probe import Question, hooks_that_would_run

__all__ = [
    "CannotExamine",
    "Checkup",
    "Question",
    "examine",
    "hooks_that_would_run",
    "open_project",
]
