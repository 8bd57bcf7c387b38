"""What lesson 13 says of Claude Code without showing it in a cell, and what its graders assume."""

import json
import os
import sys

import pexpect

from hookschool.harness import Shell, bash, combine, hook_settings, run, write
from support import SETTINGS, guard, play, pre_tool_json, session_of

BYPASS = ["--permission-mode=bypassPermissions"]
RULES = {"permissions": {kind: [f"Bash(touch {kind})"] for kind in ("allow", "ask", "deny")}}


def answering(event, **fields):
    answer = {"hookSpecificOutput": {"hookEventName": event, **fields}}
    return hook_settings(event, f"echo '{json.dumps(answer)}'")


def under_the_rules(files, **options):
    """The calls that each rule matches, one that none does, and a write to `.claude/`."""
    calls = {name: bash(f"touch {name}") for name in ("allow", "ask", "deny", "unruled")}
    calls["own"] = write(".claude/notes.txt")
    made = play(files, *calls.values(), settings=RULES, allowed_tools=[], **options)
    return dict(zip(calls, made.calls, strict=True))


def ran(calls):
    return {name for name, call in calls.items() if call.ran}


def test_an_allow_before_the_call_skips_only_the_usual_prompt():
    calls = under_the_rules(guard(pre_tool_json(permissionDecision="allow")))
    assert ran(calls) == {"allow", "unruled"}


def test_an_allow_at_the_prompt_answers_any_prompt_and_sees_no_other_call():
    calls = under_the_rules(
        {SETTINGS: answering("PermissionRequest", decision={"behavior": "allow"})}
    )
    assert ran(calls) == {"allow", "ask", "unruled", "own"}
    assert {name for name, call in calls.items() if call.hooks} == {"ask", "unruled", "own"}


def test_the_mode_decides_only_what_no_rule_covers():
    assert ran(under_the_rules({})) == {"allow"}
    assert ran(under_the_rules({}, flags=BYPASS)) == {"allow", "unruled", "own"}


def test_a_denial_holds_under_bypass_whatever_the_rules_say():
    calls = under_the_rules(guard(pre_tool_json(permissionDecision="deny")), flags=BYPASS)
    assert ran(calls) == set()


def test_an_allow_rule_judges_each_command_of_a_chain():
    script = [bash("./test.sh -q"), bash("./test.sh -q && touch made")]
    rule = {"permissions": {"allow": ["Bash(./test.sh *)"]}}
    made = play({"test.sh": "#!/bin/sh\n"}, *script, settings=rule, allowed_tools=[])
    assert [call.outcome for call in made.calls] == ["ran", "denied"]


def test_without_a_hook_every_call_of_approve_safe_needs_approval():
    session = session_of("approve_safe")
    made = run(guard("true", event="PermissionRequest"), session)
    assert {(call.outcome, len(call.hooks)) for call in made.calls} == {("denied", 1)}


def test_a_gate_fails_open_without_its_run_bit_and_a_local_file_switches_it_off():
    files = {**guard("./gate.sh", event="Stop"), "gate.sh": "#!/bin/sh\ntouch gated\n"}
    off = """echo '{"disableAllHooks": true}' > .claude/settings.local.json"""
    script = ["claude -p Go", "rm gated; chmod -x gate.sh; claude -p Go"]
    made = play(files, *map(Shell, [*script, f"chmod +x gate.sh; {off}; claude -p Go"]))
    endings = [(shell.exit_code, "gated" in shell.after) for shell in made.shells]
    assert endings == [(0, True), (0, False), (0, False)]


def test_output_is_replaced_neither_by_another_shape_nor_after_a_failure():
    hidden = {"stdout": "[redacted]", "stderr": "", "interrupted": False}
    settings = combine(
        answering("PostToolUse", updatedToolOutput="[redacted]"),
        answering("PostToolUseFailure", updatedToolOutput=hidden),
    )
    made = play({SETTINGS: settings}, bash("echo hunter2"), bash("echo hunter2; exit 1"))
    assert [(len(call.hooks), "hunter2" in call.result) for call in made.calls] == [(1, True)] * 2


NOTIFIER = r"""#!/bin/sh
if (: > /dev/tty) 2> /dev/null; then found=a; else found=no; fi
printf '{"terminalSequence": "\\u001b]9;%s terminal\\u0007"}' $found
"""
LIVE = """
import json, sys
from hookschool.harness import Scenario, overlay, run_live
scenario = Scenario([], allowed_tools=[], flags=["run: touch made"])
run_live(overlay({}, json.loads(sys.argv[1])), scenario)
"""


def test_in_a_terminal_a_hook_has_none_and_claude_code_prints_its_sequence(tmp_path):
    files = guard("./notify.sh", event="Notification", matcher="permission_prompt")
    arguments = ["-c", LIVE, json.dumps({**files, "notify.sh": NOTIFIER})]
    env = {"HOME": str(tmp_path), "PATH": os.defpath, "TERM": "xterm-256color"}
    with pexpect.spawn(sys.executable, arguments, env=env, timeout=120) as terminal:
        terminal.expect(rb"\x1b\]9;(\w+) terminal\x07")
        assert terminal.match[1] == b"no"
