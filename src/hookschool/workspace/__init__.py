"""A learner's own copy of the course: lay it out, save to it, check it and reset it."""

from hookschool.workspace.cells import save_cell
from hookschool.workspace.checking import check, hard_coded_path
from hookschool.workspace.folder import (
    DEFAULT_NAME,
    FORMAT_VERSION,
    Workspace,
    WorkspaceError,
)
from hookschool.workspace.layout import lay_out, reset
from hookschool.workspace.progress import Standing, next_entry, next_hint, standings

__all__ = [
    "DEFAULT_NAME",
    "FORMAT_VERSION",
    "Standing",
    "Workspace",
    "WorkspaceError",
    "check",
    "hard_coded_path",
    "lay_out",
    "next_entry",
    "next_hint",
    "reset",
    "save_cell",
    "standings",
]
