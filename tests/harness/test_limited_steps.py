"""A Shell step with a limit is ended by the run's own clock, and its record says what was left."""

import pytest

from hookschool.harness import Say, Shell, Stall
from hookschool.harness.errors import Starved
from hookschool.harness.evidence.doubts import insist_on_time_to_start, insist_on_time_to_tidy_up
from support import play


def test_an_overrun_and_a_leftover_are_recorded_and_are_no_trouble():
    run = play(
        {},
        *(Shell("claude -p Hello", limit=0.5), Stall()),
        Shell("sleep 600 & sleep 2; exit 3", limit=0.5),  # the limit starts with a request
        *(Shell("claude -p Hello", limit=30), Say("Hello.")),
    )
    assert run.trouble is None
    assert [(shell.exit_code, shell.overran, shell.left_running) for shell in run.shells] == [
        (-9, True, ()),
        (3, False, ("sleep 600",)),
        (0, False, ()),
    ]
    assert run.shells[1].ended - run.shells[1].began >= 2


def evidence(left_running, own_seconds):
    """Of a step that had so much of its last five seconds."""
    step = {"type": "shell", "left_running": left_running, "began": 0.0, "ended": 20.0}
    return {"log": [step], "clock": [(0.0, 0.0), (15.0, 15.0), (20.0, 15.0 + own_seconds)]}


def test_a_leftover_does_not_count_against_a_program_that_was_starved_as_it_ended():
    insist_on_time_to_tidy_up(evidence(["sleep 600"], own_seconds=3))
    insist_on_time_to_tidy_up(evidence([], own_seconds=0))
    with pytest.raises(Starved):
        insist_on_time_to_tidy_up(evidence(["sleep 600"], own_seconds=2))


def test_a_program_that_was_starved_until_its_own_deadline_is_run_again():
    def ended(code, own_seconds, requests=()):
        step = {"type": "shell", "code": code, "began": 0.0, "ended": 10.0}
        return {"log": [step], "clock": [(0.0, 0.0), (10.0, own_seconds)], "requests": requests}

    for fair in (ended(124, 9), ended(1, 1), ended(124, 1, ["a request"])):
        insist_on_time_to_start(fair)
    with pytest.raises(Starved):
        insist_on_time_to_start(ended(124, 1))
