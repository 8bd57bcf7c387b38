"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. Each function lists findings with the root cause first.
"""

from hookschool.diagnosis.expectation import Expectation, Wanted
from hookschool.diagnosis.explaining import explain
from hookschool.diagnosis.files.merging import racing_rewrites
from hookschool.diagnosis.files.settings import why_off
from hookschool.diagnosis.files.survey import not_examined, survey
from hookschool.diagnosis.runs.audience import Audience, Utterance, utterances
from hookschool.diagnosis.runs.machine import machine_problem
from hookschool.diagnosis.runs.output import output_faults, reason_faults
from hookschool.diagnosis.runs.servers import placed_in_server
from hookschool.project.finding import Finding, Place, quote

__all__ = [
    "Audience",
    "Expectation",
    "Finding",
    "Place",
    "Utterance",
    "Wanted",
    "explain",
    "machine_problem",
    "not_examined",
    "output_faults",
    "placed_in_server",
    "quote",
    "racing_rewrites",
    "reason_faults",
    "survey",
    "utterances",
    "why_off",
]
