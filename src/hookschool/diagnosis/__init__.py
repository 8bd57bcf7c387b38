"""Explain, from a project's files and the record of a run, why a hook did not do its job.

Nothing here decides a verdict. `rule.py` says what a rule is, and `rules/` has them all.
"""

from hookschool.diagnosis.audience import Audience, Utterance, utterances
from hookschool.diagnosis.expectation import Expectation, Wanted
from hookschool.diagnosis.explaining import explain, survey
from hookschool.diagnosis.machine import machine_problem
from hookschool.diagnosis.rules import RULE_IDS
from hookschool.project.finding import Finding, Place, quote

__all__ = [
    "RULE_IDS",
    "Audience",
    "Expectation",
    "Finding",
    "Place",
    "Utterance",
    "Wanted",
    "explain",
    "machine_problem",
    "quote",
    "survey",
    "utterances",
]
