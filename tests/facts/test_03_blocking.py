"""What lesson 3 says of Claude Code without showing it in a cell."""

import pytest

from hookschool.harness import User, bash, run
from support import grader_names, guard, play

EVERYTHING_REFUSED, TRIALS = grader_names("can_it_block", "EVERYTHING_REFUSED", "TRIALS")


@pytest.fixture(scope="module")
def exits():
    command = "code=$(grep -o 'exit-[0-9]' | cut -c6); echo \"said $code\" >&2; exit $code"
    return play(guard(command), *(bash(f"touch exit-{code}") for code in (0, 1, 3)))


def test_no_exit_code_but_2_blocks(exits):
    assert [(call.hooks[0].exit_code, call.outcome) for call in exits.calls] == [
        (0, "ran"),
        (1, "ran"),
        (3, "ran"),
    ]


def test_stderr_reaches_the_model_only_on_exit_2(exits):
    assert not any(f"said {code}" in exits.requests[-1].text for code in (0, 1, 3))


def test_stderr_of_exit_0_goes_to_the_debug_log(exits):
    assert "said 0" in exits.debug_log


def test_stderr_of_another_exit_code_is_kept_as_an_error_for_the_user(exits):
    (transcript,) = exits.transcripts.values()
    assert "Failed with non-blocking status code: said 1" in transcript


def test_exit_0_is_not_an_approval():
    (call,) = play(guard("exit 0"), bash("touch made"), allowed_tools=[]).calls
    assert call.outcome == "denied"


def test_python_blocks_every_call_when_it_cannot_find_its_script():
    (call,) = play(guard("python3 missing.py"), bash("ls")).calls
    assert (call.hooks[0].exit_code, call.outcome) == (2, "blocked")


def test_which_events_exit_2_stops():
    refused = run({}, EVERYTHING_REFUSED)
    assert {hook.event for hook in refused.hooks if hook.exit_code == 2} == set(TRIALS)
    assert {event for event, trial in TRIALS.items() if trial.stopped(refused)} == {
        "UserPromptSubmit",
        "PreToolUse",
        "Stop",
        "SubagentStop",
        "PreCompact",
    }


def test_only_a_user_who_says_yes_shows_that_exit_2_does_not_answer_a_permission_request():
    refusing = guard("exit 2", event="PermissionRequest")
    for user, outcome in ((None, "denied"), (User(["PermissionRequest"]), "ran")):
        (call,) = play(refusing, bash("touch made"), allowed_tools=[], user=user).calls
        assert ([hook.exit_code for hook in call.hooks], call.outcome) == ([2], outcome)
