"""A case says what happens in a session and what is expected of the hooks. This part judges it."""

from hookschool.cases.case import BadCase, Case
from hookschool.cases.case_file import CASE_FILE, parse_cases, read_cases
from hookschool.cases.result import Result, unreached

__all__ = [
    "CASE_FILE",
    "BadCase",
    "Case",
    "Result",
    "parse_cases",
    "read_cases",
    "unreached",
]
