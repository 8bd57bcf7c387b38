"""How a criterion's own code becomes a verdict. Nothing here runs Claude Code."""

import json
import sys

import pytest

from hookschool.grading import Exercise, expect_each, judging, overlay, symptom_only, worth
from hookschool.harness import Runner
from hookschool.render.html import report_html
from hookschool.render.text import report_text


def judged(source):
    """Compiled here, since pytest rewrites the asserts of a test file."""
    names = {"expect_each": expect_each, "symptom_only": symptom_only, "sys": sys, "worth": worth}
    exec(compile(f"def check(attempt):\n    {source}", "grader.py", "exec"), names)
    exercise = Exercise("Title", "Task", [])
    exercise.passes_when("it holds")(names["check"])
    return judging.grade("name", exercise, overlay({}, {"a": "b"}), {}, Runner())


def test_an_assert_with_a_message_fails_the_criterion():
    report = judged("assert attempt.text('a') == 'c', '`a` is wrong.'")
    assert (report.status, report.criteria[0].detail) == ("failed", "`a` is wrong.")


def test_asserts_inside_expect_each_earn_their_share():
    report = judged("def even(n): assert n % 2 == 0, f'{n} is odd.'\n    expect_each([1, 2], even)")
    assert (report.score, report.criteria[0].detail) == (0.5, "1 is odd.")


def test_an_assert_earns_what_its_block_is_worth():
    assert judged("with worth(0.7): assert False, 'Nearly.'").score == 0.7


def test_an_assert_gives_only_the_symptom_where_that_is_asked_for():
    report = judged("with symptom_only(): assert False, 'It ran.\\nIt exited 1.'")
    assert report.criteria[0].detail == "It ran."


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{}['key']", "KeyError: 'key'"),
        ("assert False", "`assert` without a message"),
        ("sys.exit(0)", "SystemExit"),
        ("return False", "returned a bool"),
        ("raise ValueError('long' * 1000)", "ValueError: long"),
    ],
)
def test_a_crash_is_an_error_with_a_short_cause(source, cause):
    report = judged(source)
    assert report.status == "error"
    assert cause in report.error
    assert len(report.error) < 300


def test_the_traceback_is_kept_for_the_author_and_not_shown_to_the_learner():
    report = judged("{}['key']")
    assert report.traceback.split("\n")[1] == '  File "grader.py", line 2, in check'
    for shown in (report_text(report), report_html(report), json.dumps(report.as_json())):
        assert "grader.py" not in shown
