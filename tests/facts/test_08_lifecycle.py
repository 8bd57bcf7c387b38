"""What lesson 8 says of Claude Code without showing it in a cell."""

import json

import pytest

from hookschool.harness import Prompt, Say, bash, subagent
from support import guard, play


@pytest.mark.parametrize(
    ("event", "heard"),
    [("UserPromptSubmit", True), ("PreToolUse", False), ("PostToolUse", False)],
)
def test_where_plain_stdout_reaches_the_model(event, heard):
    run = play(guard("echo ne''edle", event=event), bash("true"))
    assert ("needle" in run.requests[-1].text) == heard


@pytest.mark.parametrize(("code", "heard"), [(1, False), (2, True)])
def test_after_a_call_only_exit_2_is_passed_to_the_model(code, heard):
    run = play(guard(f"echo ne''edle >&2; exit {code}", event="PostToolUse"), bash("true"))
    assert ("needle" in run.calls[0].told) == heard


def test_a_tool_call_resets_the_limit_on_a_stop_hook():
    trying = [step for _ in range(10) for step in (Say("Done."), bash("true"))]
    assert len(play(guard("exit 2", event="Stop"), *trying).hooks) > 9 + 9


@pytest.mark.parametrize(
    ("answer", "sent_back"),
    [
        ({"decision": "block", "reason": "More."}, True),
        ({"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "A note."}}, True),
        ({"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block"}}, False),
        ({"continue": False}, False),
    ],
    ids=["decision", "context", "nested decision", "continue false"],
)
def test_which_answers_on_stop_send_the_model_back(answer, sent_back):
    once = f"""grep -q '"stop_hook_active":true' || echo '{json.dumps(answer)}'"""
    assert len(play(guard(once, event="Stop"), Say("Done.")).requests) == 1 + sent_back


def test_a_subagent_that_is_sent_back_keeps_its_id_and_others_have_their_own():
    picky = guard("if grep -q Draft; then exit 2; fi", event="SubagentStop")
    run = play(picky, subagent("One.", Say("Draft"), Say("Final")), subagent("Two.", Say("Final")))
    first, again, other = (hook.payload["agent_id"] for hook in run.hooks)
    assert first == again != other


def test_a_full_context_compacts_with_the_trigger_auto():
    script = [Say("Long.", tokens=(190_000, 1)), Prompt("Go on.")]
    run = play(guard("true", event="PreCompact"), *script, env={"DISABLE_AUTO_COMPACT": ""})
    assert [hook.payload["trigger"] for hook in run.hooks] == ["auto"]
