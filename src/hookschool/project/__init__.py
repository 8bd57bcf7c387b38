"""Read a project: its files, the handlers in them, and what Claude Code accepts of them."""

from hookschool.project.crashes import crash_behind_block
from hookschool.project.disk import CannotExamine, open_project
from hookschool.project.disk_files import is_credential
from hookschool.project.finding import Place, quote
from hookschool.project.handler import Handler, Plugin, Source
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, source_of

__all__ = [
    "CannotExamine",
    "Handler",
    "Place",
    "Plugin",
    "Project",
    "Source",
    "code_of",
    "covers",
    "crash_behind_block",
    "is_credential",
    "open_project",
    "quote",
    "source_of",
]
