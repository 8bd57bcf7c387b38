"""Read a project: its files, the handlers in them, and what Claude Code accepts of them."""

from hookschool.project.crashes import crash_behind_block, failed_import
from hookschool.project.disk import CannotExamine, open_project
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.gaps import not_examined
from hookschool.project.handler import Handler, Plugin, Source
from hookschool.project.matching import covers
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, source_of
from hookschool.project.switches import why_off
from hookschool.project.withholding import read_without_secrets

__all__ = [
    "CannotExamine",
    "Finding",
    "Handler",
    "Place",
    "Plugin",
    "Project",
    "Source",
    "code_of",
    "covers",
    "crash_behind_block",
    "failed_import",
    "not_examined",
    "open_project",
    "quote",
    "read_without_secrets",
    "source_of",
    "why_off",
]
