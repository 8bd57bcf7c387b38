"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. Each function lists findings with the root cause first.
"""

from hookschool.diagnosis.files.merging import racing_rewrites
from hookschool.diagnosis.files.settings import why_off
from hookschool.diagnosis.files.survey import not_examined, survey
from hookschool.diagnosis.runs.audience import Audience, Utterance, utterances
from hookschool.diagnosis.runs.decisions import (
    bad_rewrites,
    why_approved,
    why_held_up,
    why_not_approved,
    why_not_asked,
    why_not_blocked,
    why_not_rewritten,
)
from hookschool.diagnosis.runs.effects import why_file_differs, why_heard, why_unheard
from hookschool.diagnosis.runs.execution import crash_in, execution_faults
from hookschool.diagnosis.runs.explain import (
    faults_in,
    load_faults,
    why_no_reason,
    why_not_stopped,
    why_silent,
    why_started,
    why_stopped,
)
from hookschool.diagnosis.runs.machine import machine_problem
from hookschool.diagnosis.runs.output import output_faults, reason_faults
from hookschool.diagnosis.runs.scene import Scene, why_idle
from hookschool.diagnosis.runs.servers import placed_in_server
from hookschool.diagnosis.runs.suspects import why_broke
from hookschool.project.finding import Finding, Place, quote

__all__ = [
    "Audience",
    "Finding",
    "Place",
    "Scene",
    "Utterance",
    "bad_rewrites",
    "crash_in",
    "execution_faults",
    "faults_in",
    "load_faults",
    "machine_problem",
    "not_examined",
    "output_faults",
    "placed_in_server",
    "quote",
    "racing_rewrites",
    "reason_faults",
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
