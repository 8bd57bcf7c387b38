"""What lesson 2 says of Claude Code without showing it in a cell."""

from hookschool.harness import Prompt, bash
from support import guard, play


def test_the_call_is_in_one_line_on_stdin_and_in_no_argument_or_variable():
    (hook,) = play(guard('echo "arguments: $#"; env'), bash("echo needle\necho two")).hooks
    assert hook.stdout.startswith("arguments: 0")
    assert "needle" not in hook.stdout
    assert "needle" in hook.stdin
    assert hook.stdin.count("\n") == 1


def test_a_session_start_matcher_sees_the_source():
    files = guard("true", event="SessionStart", matcher="clear")
    run = play(files, Prompt("Hello."), Prompt("/compact"), Prompt("/clear"))
    assert [hook.payload["source"] for hook in run.hooks] == ["clear"]


def test_a_blocked_call_fires_neither_event_afterwards():
    run = play(
        guard("exit 2"), bash("true"), settings=guard("true", event="PostToolUse").popitem()[1]
    )
    assert [hook.event for hook in run.hooks] == ["PreToolUse"]
