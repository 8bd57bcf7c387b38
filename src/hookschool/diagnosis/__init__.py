"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. Each function lists findings with the root cause first.
"""

from hookschool.diagnosis.audience import Audience, Utterance, utterances
from hookschool.diagnosis.decisions import (
    bad_rewrites,
    why_approved,
    why_held_up,
    why_not_approved,
    why_not_asked,
    why_not_blocked,
    why_not_rewritten,
)
from hookschool.diagnosis.disk import CannotExamine, is_credential, open_project
from hookschool.diagnosis.effects import why_file_differs, why_heard, why_unheard
from hookschool.diagnosis.execution import crash_in
from hookschool.diagnosis.explain import (
    faults_in,
    load_faults,
    why_no_reason,
    why_not_stopped,
    why_silent,
    why_started,
    why_stopped,
)
from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.handler import Handler, Plugin, Source
from hookschool.diagnosis.project import Project
from hookschool.diagnosis.scene import Scene, why_idle
from hookschool.diagnosis.settings import why_off
from hookschool.diagnosis.survey import not_examined, survey
from hookschool.diagnosis.suspects import why_broke

__all__ = [
    "Audience",
    "CannotExamine",
    "Finding",
    "Handler",
    "Place",
    "Plugin",
    "Project",
    "Scene",
    "Source",
    "Utterance",
    "bad_rewrites",
    "crash_in",
    "faults_in",
    "is_credential",
    "load_faults",
    "not_examined",
    "open_project",
    "quote",
    "survey",
    "utterances",
    "why_approved",
    "why_broke",
    "why_file_differs",
    "why_heard",
    "why_held_up",
    "why_idle",
    "why_no_reason",
    "why_not_approved",
    "why_not_asked",
    "why_not_blocked",
    "why_not_rewritten",
    "why_not_stopped",
    "why_off",
    "why_silent",
    "why_started",
    "why_stopped",
    "why_unheard",
]
