"""Examine the hooks of a real project: from its files, and by having Claude Code run them."""

from hookschool.doctor.checkup import Checkup, examine
from hookschool.doctor.dangers import dangerous_calls
from hookschool.doctor.firing import Firing, cases_of, plan_firings
from hookschool.doctor.first_cases import insist_on_no_case_file, write_first_cases
from hookschool.doctor.probe import Probe, probe_cases

__all__ = [
    "Checkup",
    "Firing",
    "Probe",
    "cases_of",
    "dangerous_calls",
    "examine",
    "insist_on_no_case_file",
    "plan_firings",
    "probe_cases",
    "write_first_cases",
]
