"""Exercises, criteria and reports: what a grader is written with."""

from hookschool.diagnosis import quote
from hookschool.grading.answers import answer_lines, choice, read_answers, yes_or_no
from hookschool.grading.attempt import Attempt
from hookschool.grading.exercise import Exercise
from hookschool.grading.failure import Failure, expect, fail
from hookschool.grading.grade import grade, refused, untouched
from hookschool.grading.guards import (
    expect_allowed,
    expect_deliberate,
    expect_fired,
    expect_reason,
    expect_stopped,
    note_on_approvals,
    played,
)
from hookschool.grading.report import Report, Status, Verdict

__all__ = [
    "Attempt",
    "Exercise",
    "Failure",
    "Report",
    "Status",
    "Verdict",
    "answer_lines",
    "choice",
    "expect",
    "expect_allowed",
    "expect_deliberate",
    "expect_fired",
    "expect_reason",
    "expect_stopped",
    "fail",
    "grade",
    "note_on_approvals",
    "played",
    "quote",
    "read_answers",
    "refused",
    "untouched",
    "yes_or_no",
]
