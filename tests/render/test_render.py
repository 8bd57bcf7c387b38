"""Reports show the run, and a learner's text stays text."""

import re
from dataclasses import replace

import pytest

from hookschool.grading import Exercise, fail
from hookschool.grading.judging import grade as apply_criteria
from hookschool.harness import Runner, bash, subagent, write
from hookschool.notebook import hints, predict
from hookschool.render.html import report_html
from hookschool.render.text import report_text, timeline_text
from support import grade, guard, play

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def report():
    return grade("no_push", guard(f"printf '{MARKUP}`\\033[31m' >&2; exit 1"))


def test_hook_output_is_escaped_in_html(report):
    html = report_html(report)
    assert "<img" not in html
    assert "&lt;img src=x" in html
    assert "<style" not in html, "JupyterLab drops it from an untrusted notebook"


def test_no_two_timelines_of_a_report_look_alike(report):
    one, other = play({}, bash("ls")), play({}, bash("pwd"))
    html = report_html(replace(report, runs=(one, other, one)))
    assert re.findall(">Timeline: (.*?)<", html) == ["starting with ls", "starting with pwd"]


def test_hook_output_cannot_drive_the_terminal(report):
    text = report_text(report) + timeline_text(report.runs[0], opened=True)
    assert MARKUP in text
    assert "\x1b" not in text


def test_a_timeline_opens_to_the_payload_and_the_hooks_answer(report):
    html = report_html(report)
    for heading in ("payload on stdin", "exit code", "stdout", "stderr", "hook_event_name"):
        assert heading in html


def test_a_graders_crash_is_not_the_learners_failure():
    exercise = Exercise("Broken", "", [])
    exercise.passes_when("anything")(lambda attempt: 1 / 0)
    report = apply_criteria("broken", exercise, {}, {}, Runner())
    assert (report.status, report.score) == ("error", 0)
    assert "no fault of yours" in report_text(report)


def test_a_prediction_explains_whichever_option_is_picked():
    _, choices, reply = predict(
        "Which?", {"a": "Because.", "b": "Since."}, answer=2
    ).widget.children
    choices.value = 1
    assert "Not quite.</b> Because." in reply.value
    choices.value = 2
    assert "Right.</b> Since." in reply.value


def test_the_hint_button_gives_one_hint_a_press():
    given, button = hints("no_push").widget.children
    for count in (1, 2, 3):
        button.click()
        assert len(given.children) == count
    assert button.disabled


def test_a_subagents_hook_is_shown_under_its_own_call():
    run = play(guard("true"), subagent("Look.", bash("ls"), write("a")), observe=[])
    subjects = [[hook.subject for hook in call.hooks] for call in run.calls]
    assert subjects == [["Agent"], ["Bash"], ["Write"]]


def test_advice_is_left_out_only_straight_after_the_same_advice():
    whys = ["Look at the test.", "Look at the test.", "Look at the matcher.", "Look at the test."]
    exercise = Exercise(title="Advice", task="Fail.", hints=["One.", "Two."])
    for number, why in enumerate(whys):
        exercise.passes_when(f"part {number}")(lambda _, n=number, why=why: fail(f"Not {n}.", why))
    text = report_text(apply_criteria("advice", exercise, {}, {}, Runner()))
    assert "Not 1. The advice above applies here too." in text
    assert text.count("Look at the test.") == 2
