"""A learner's own copy of the course: lay it out, save to it, check it and reset it."""

from hookschool.workspace.cells import save_cell, unsaved_cells
from hookschool.workspace.checking import check
from hookschool.workspace.errors import WorkspaceError
from hookschool.workspace.folder import DEFAULT_NAME, Workspace
from hookschool.workspace.given import is_unstarted
from hookschool.workspace.layout import lay_out
from hookschool.workspace.marker import FORMAT_VERSION, remembered_course
from hookschool.workspace.notebooks import fill_save_cells, learners_notebook
from hookschool.workspace.progress import (
    Standing,
    hints_given,
    next_entry,
    next_hint,
    record_hint,
    standings,
)
from hookschool.workspace.resetting import reset, reset_from_cell, was_reset_from_cell
from hookschool.workspace.votes import last_vote, record_vote

__all__ = [
    "DEFAULT_NAME",
    "FORMAT_VERSION",
    "Standing",
    "Workspace",
    "WorkspaceError",
    "check",
    "fill_save_cells",
    "hints_given",
    "is_unstarted",
    "last_vote",
    "lay_out",
    "learners_notebook",
    "next_entry",
    "next_hint",
    "record_hint",
    "record_vote",
    "remembered_course",
    "reset",
    "reset_from_cell",
    "save_cell",
    "standings",
    "unsaved_cells",
    "was_reset_from_cell",
]
