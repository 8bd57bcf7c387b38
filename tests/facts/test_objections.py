"""What Claude Code sets aside, and how the record shows it."""

import json
from functools import reduce

import pytest

from hookschool.harness import Prompt, Say, combine, hook_settings
from support import SETTINGS, play


def answering(event, **specific):
    answer = {"hookSpecificOutput": {"hookEventName": event, **specific}}
    return hook_settings(event, f"echo '{json.dumps(answer)}'")


@pytest.fixture(scope="module")
def run():
    hooks = [
        {"hooks": {"SessionStart": [{"hooks": [{"type": "prompt", "prompt": "Is it fine?"}]}]}},
        hook_settings("SessionStart", "echo one", "echo two >&2"),
        *(hook_settings("SessionStart", ":", matcher=each) for each in ("(?i)a", "(?<name>b)")),
        answering("UserPromptSubmit", updatedPrompt="Another.", additionalContext="Noted."),
        hook_settings("SessionEnd", "${CLAUDE_PLUGIN_ROOT}/save"),
        answering("PreCompact", additionalContext="Keep this."),
    ]
    return play({SETTINGS: reduce(combine, hooks)}, Say("Done."), Prompt("/compact"))


def test_a_prompt_handler_cannot_run_on_session_start(run):
    assert {(h.kind, h.command, h.outcome, h.stdout) for h in run.hooks_on("SessionStart")} == {
        ("prompt", "", "error", ""),
        ("command", "echo one", "success", "one\n"),
        ("command", "echo two >&2", "success", ""),
    }


def test_a_matcher_is_judged_as_javascript(run):
    assert run.invalid_matchers == {"(?i)a"}


def test_an_unknown_key_is_ignored_and_the_rest_counts(run):
    assert run.hooks_on("UserPromptSubmit")[0].ignored == ("hookSpecificOutput.updatedPrompt",)
    assert "Noted." in run.requests[0].text


def test_pre_compact_takes_no_specific_output(run):
    (hook,) = run.hooks_on("PreCompact")
    assert (hook.rejected, "validation failed" in hook.stderr) == (True, True)


def test_a_plugins_placeholder_keeps_a_settings_hook_from_starting(run):
    (hook,) = run.hooks_on("SessionEnd")
    assert (hook.outcome, "not associated with a plugin" in hook.stderr) == ("error", True)
