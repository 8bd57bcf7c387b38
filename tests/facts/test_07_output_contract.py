"""What lesson 7 says of Claude Code without showing it in a cell."""

from hookschool.harness import Call, bash
from support import guard, play, pre_tool_json

DENY = pre_tool_json(permissionDecision="deny", permissionDecisionReason="Not today.")


def call_under(command, **options):
    return play(guard(command), bash("touch made"), **options).calls[0]


def test_ask_outranks_an_allow_rule_and_is_refused_with_nobody_there():
    assert not call_under(pre_tool_json(permissionDecision="ask")).ran


def test_a_deny_rule_outranks_a_hooks_allow():
    rule = {"permissions": {"deny": ["Bash(touch *)"]}}
    assert call_under(pre_tool_json(permissionDecision="allow"), settings=rule).outcome == "denied"


def test_a_json_denial_counts_even_with_exit_1():
    assert call_under(f"{DENY}; exit 1").reason == "Not today."


def test_json_on_stderr_with_exit_2_is_passed_on_as_raw_text():
    assert "hookSpecificOutput" in call_under(f"{DENY} >&2; exit 2").result


def test_continue_false_ends_the_run_after_the_tool_has_run():
    run = play(guard("""echo '{"continue": false}'"""), bash("touch made"), bash("touch more"))
    assert ("made" in run.files, len(run.calls)) == (True, 1)


def test_a_system_message_is_for_the_user_alone():
    run = play(guard("""echo '{"systemMessage": "Mind the gap."}'"""), bash("true"))
    assert any("Mind the gap." in notice.text for notice in run.notices)
    assert "Mind the gap." not in run.requests[-1].text


def test_or_exit_2_covers_a_script_that_cannot_start():
    assert call_under("./missing.sh").ran
    assert not call_under("./missing.sh || exit 2").ran


def test_updated_input_replaces_the_whole_input_and_context_reaches_the_model():
    answer = pre_tool_json(updatedInput={"command": "true"}, additionalContext="It was changed.")
    after = guard("true", event="PostToolUse").popitem()[1]
    run = play(guard(answer), Call("Bash", {"command": "false", "timeout": 5000}), settings=after)
    assert run.hooks_on("PostToolUse")[0].payload["tool_input"] == {"command": "true"}
    assert "It was changed." in run.calls[0].told
