"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. Each function lists findings with the root cause first.
"""

from hookschool.diagnosis.disk import CannotExamine, is_credential, open_project
from hookschool.diagnosis.execution import crash_in
from hookschool.diagnosis.explain import (
    faults_in,
    why_no_reason,
    why_not_stopped,
    why_silent,
    why_started,
    why_stopped,
)
from hookschool.diagnosis.finding import Finding, quote
from hookschool.diagnosis.project import Handler, Project

__all__ = [
    "CannotExamine",
    "Finding",
    "Handler",
    "Project",
    "crash_in",
    "faults_in",
    "is_credential",
    "open_project",
    "quote",
    "why_no_reason",
    "why_not_stopped",
    "why_silent",
    "why_started",
    "why_stopped",
]
