"""Read a project: its files, the handlers in them, and what Claude Code accepts of them."""

from hookschool.project.crashes import crash_behind_block
from hookschool.project.disk import CannotExamine, open_project
from hookschool.project.finding import Place, quote
from hookschool.project.handler import Handler, Plugin, Source
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, source_of
from hookschool.project.withholding import read_without_secrets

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
    "open_project",
    "quote",
    "read_without_secrets",
    "source_of",
]
