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
from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.handler import Handler, Plugin, Source
from hookschool.diagnosis.project import Project
from hookschool.diagnosis.settings import why_off
from hookschool.diagnosis.survey import not_examined, survey

__all__ = [
    "CannotExamine",
    "Finding",
    "Handler",
    "Place",
    "Plugin",
    "Project",
    "Source",
    "crash_in",
    "faults_in",
    "is_credential",
    "not_examined",
    "open_project",
    "quote",
    "survey",
    "why_no_reason",
    "why_not_stopped",
    "why_off",
    "why_silent",
    "why_started",
    "why_stopped",
]
