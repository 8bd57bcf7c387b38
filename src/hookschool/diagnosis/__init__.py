"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. Each function lists findings with the root cause first.
"""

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

__all__ = [
    "Finding",
    "crash_in",
    "faults_in",
    "quote",
    "why_no_reason",
    "why_not_stopped",
    "why_silent",
    "why_started",
    "why_stopped",
]
