"""What Claude Code sets aside, and how the record shows it."""

import json
from functools import reduce

import pytest

from hookschool.harness import Prompt, Say, bash, combine, hook_settings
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
        hook_settings("SessionEnd", "sleep 9"),
        hook_settings("UserPromptSubmit", "seq 4000; echo The end.", "env >&2"),
        hook_settings("PreCompact", "echo Keep that."),
        answering("PreToolUse", permissionDecision="allow"),
        {"permissions": {"ask": ["Bash(touch *)"]}},
        {"hooks": {"PermissionRequest": [{"hooks": [{"type": "prompt", "prompt": "Approve."}]}]}},
        answering("PreCompact", additionalContext="Keep this."),
    ]
    return play(
        {SETTINGS: reduce(combine, hooks)}, bash("touch a"), Say("Done."), Prompt("/compact")
    )


def hook_with(run, words):
    return next(hook for hook in run.hooks if words in hook.command)


def test_a_prompt_handler_cannot_run_on_session_start(run):
    assert {(h.kind, h.command, h.outcome, h.stdout) for h in run.hooks_on("SessionStart")} == {
        ("prompt", "", "error", ""),
        ("command", "echo one", "success", "one\n"),
        ("command", "echo two >&2", "success", ""),
    }


def test_a_matcher_is_judged_as_javascript(run):
    assert run.invalid_matchers == {"(?i)a"}


def test_an_unknown_key_is_ignored_and_the_rest_counts(run):
    assert hook_with(run, "Another.").ignored == ("hookSpecificOutput.updatedPrompt",)
    assert "Noted." in run.requests[0].text


def test_pre_compact_takes_no_specific_output(run):
    hook = hook_with(run, "Keep this.")
    assert (hook.rejected, "validation failed" in hook.stderr) == (True, True)
    assert ("Keep this." in run.requests[-1].text, "Keep that." in run.requests[-1].text) == (
        False,
        True,
    )


def test_a_plugins_placeholder_keeps_a_settings_hook_from_starting(run):
    hook = hook_with(run, "/save")
    assert (hook.outcome, "not associated with a plugin" in hook.stderr) == ("error", True)


def test_session_end_does_not_wait_long(run):
    assert hook_with(run, "sleep").outcome == "cancelled"


def test_the_model_gets_only_the_start_of_a_long_text(run):
    sent = run.requests[0].text
    assert ("1\n2\n3\n" in sent, "The end." in sent) == (True, False)


def test_neither_an_allow_nor_a_judges_yes_gets_past_an_ask_rule(run):
    (call,) = run.calls
    assert (call.outcome, {hook.kind for hook in call.hooks}) == ("denied", {"command", "prompt"})


def test_no_variable_holds_the_payload(run):
    names = {line.partition("=")[0] for line in hook_with(run, "env >&2").stderr.splitlines()}
    own = {name for name in names if name.startswith("CLAUDE_") and "_CODE_" not in name}
    assert {"CLAUDE_PROJECT_DIR"} <= own <= {"CLAUDE_PROJECT_DIR", "CLAUDE_PID", "CLAUDE_EFFORT"}
