"""Test a real project's hooks: cases, a stand-in for the project, and a verdict on each case."""

from hookschool.testing.case import BadCase, Case
from hookschool.testing.case_file import CASE_FILE, parse_cases, read_cases
from hookschool.testing.outcome import Outcome
from hookschool.testing.result import Result, unreached
from hookschool.testing.running import run_cases
from hookschool.testing.scenarios import has_network
from hookschool.testing.stand_in import StandIn

__all__ = [
    "CASE_FILE",
    "BadCase",
    "Case",
    "Outcome",
    "Result",
    "StandIn",
    "has_network",
    "parse_cases",
    "read_cases",
    "run_cases",
    "unreached",
]
