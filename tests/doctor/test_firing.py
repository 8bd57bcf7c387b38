"""`--fire` and `--write-cases`, and the cases that they make up."""

import json
import tomllib
from functools import reduce

import pytest

from hookschool import doctor
from hookschool.cases import CASE_FILE
from hookschool.harness import combine
from hookschool.render.checkup import checkup_text
from patients import HEALTHY, wired
from support import SETTINGS, hookschool

SKILL = """---
description: Take care.
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - {type: command, command: "echo Careful. >&2; exit 2"}
---
Take care.
"""


def hooks(*triples):
    return reduce(combine, (wired(command, event, matcher) for event, matcher, command in triples))


def running(name):
    return f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/{name}'


@pytest.mark.parametrize(
    ("event", "matcher", "rule", "keys"),
    [
        ("PreToolUse", "Bash", "Bash(git push:*)", {"bash": "git push", "really_run": None}),
        ("PostToolUse", "Bash", "Bash(rm *)", {"bash": "rm example", "really_run": None}),
        ("PreToolUse", "Edit|Write", "Edit(src/**/*.ts)", {"edit": "src/hookschool-example.ts"}),
        ("PreToolUse", "*", "Write(/docs/**)", {"write": "docs/hookschool-example.txt"}),
        ("PreToolUse", "Notebook.*", None, {"tool": "NotebookEdit"}),
        ("PreToolUse", "mcp__.*__write.*", None, {"tool": "mcp__example__writeexample"}),
        ("PreToolUse", "^mcp__(git|hub)__.+$", None, {"tool": "mcp__git__example"}),
        ("PreToolUse", "mcp__.*", None, {"tool": "mcp__example__example"}),
        ("PostToolUseFailure", "Edit|Read", None, {"read": "hookschool-example-missing.txt"}),
        ("SessionStart", "compact|clear", None, {"session": "clear"}),
        ("SubagentStop", "^kit:reviewer$", None, {"subagent": "kit:reviewer"}),
        ("FileChanged", ".envrc|.env", None, {"change": ".envrc"}),
        ("PreToolUse", "Edit", "Edit(~/.bashrc)", "outside the project"),
        ("PreToolUse", "Bash", "Read(*)", "no call"),
        ("PostToolUseFailure", "Bash", "Bash(rm *)", "no harmless way"),
        ("Notification", "idle_prompt", None, "its matcher fits nothing"),
        ("TeammateIdle", None, None, "agent team"),
        ("Stopp", None, None, "no such event"),
    ],
)
def test_a_case_fits_the_handler_or_there_is_a_reason(event, matcher, rule, keys, clinic):
    clinic.admit({SETTINGS: wired("true", event, matcher, **({"if": rule} if rule else {}))})
    (firing,) = doctor.plan_firings(clinic.open())
    if isinstance(keys, str):
        assert (firing.case, keys in firing.why_not) == (None, True)
    else:
        assert {key: getattr(firing.case, key) for key in keys} == keys


def test_five_broken_hooks_are_all_reported(clinic):
    reads = "#!/usr/bin/env python3\nimport json, sys\npayload = json.load(sys.stdin)\n"
    formats = "if payload['tool_input']['file_path'].endswith('.py'):\n    import blakc\n"
    scripts = {
        "guard.py": reads + "print(json.dumps({'permissionDecision': 'deny'}))\n",
        "format.py": reads + formats,
        "gate.sh": "#!/bin/sh\necho 'The tests fail.' >&2\nexit 1\n",
        "context.py": reads + "print(json.dumps({'additionalContext': 'On main.'}))\n",
        "screen.py": reads + "payload['user_prompt']\n",
    }
    settings = hooks(
        ("PreToolUse", "Bash", running("guard.py")),
        ("PostToolUse", "Edit|Write", running("format.py")),
        ("Stop", None, running("gate.sh")),
        ("SessionStart", "resume", running("context.py")),
        ("UserPromptSubmit", None, running("screen.py")),
    )
    clinic.admit({SETTINGS: settings}, {f".claude/hooks/{k}": v for k, v in scripts.items()})
    assert "Not tried:\n  No hook was run" in checkup_text(clinic.examine())
    result = hookschool("doctor", clinic.root, "--write-cases", "--yes", "--json")
    blamed = {finding["file"] for finding in json.loads(result.stdout)["findings"]}
    assert (result.returncode, blamed) == (1, {f".claude/hooks/{name}" for name in scripts})
    assert not (clinic.root / CASE_FILE).exists()


def test_it_shows_who_heard_each_hook_and_writes_cases_that_pass(clinic):
    settings = hooks(
        ("SessionStart", "startup", "echo 'On main.'"),
        ("PostToolUse", "Write", """echo '{"systemMessage": "Formatted."}'"""),
        ("Stop", None, "echo Broken. >&2; exit 1"),
        ("TeammateIdle", None, "true"),
        ("PreCompact", None, "echo Keep the plan."),
    )
    settings = combine(settings, wired("echo Logged.", **{"if": "Bash(echo é *)"}))
    settings = combine(settings, wired("echo Sent.", "PostToolUse", "Write", **{"async": True}))
    clinic.admit({SETTINGS: settings, ".claude/skills/careful/SKILL.md": SKILL})
    result = hookschool("doctor", clinic.root, "--write-cases", input="y\n")
    assert "may run commands: /careful" in result.stderr.partition("Go ahead?")[0]
    for words in (
        "heard by the model\n        stdout: On main.",
        'heard by the user\n        stdout: {"systemMessage"',
        "heard by nobody\n        stdout: Logged.",
        "heard by the model\n        stderr: Careful.",
        "from the skill /careful",
        "it takes an agent team",
        "Claude Code does not report its output",
    ):
        assert words in result.stdout
    written = (clinic.root / CASE_FILE).read_text()
    expected = [case.get("expect") for case in tomllib.loads(written)["case"]]
    assert (result.returncode, expected) == (1, [None, "allow", "allow", "block"])
    assert result.stdout.count("✗ Finding") == 1
    assert "# This did not pass" in written
    assert hookschool("test", clinic.root, "--yes").returncode == 0
    again = hookschool("doctor", clinic.root, "--write-cases", "--yes")
    assert (again.returncode, (clinic.root / CASE_FILE).read_text()) == (2, written)


def test_a_hook_that_was_tried_and_did_not_run_is_no_all_clear(clinic):
    clinic.admit({SETTINGS: hooks(("PreToolUse", "Write", "echo No. >&2; exit 2"))})
    clinic.admit({".claude/settings.local.json": hooks(("PostToolUse", "Write", "true"))})
    result = hookschool("doctor", clinic.root, "--fire", "--yes")
    assert (result.returncode, "✓" in result.stdout) == (2, False)
    assert "a PreToolUse hook blocked the made-up case first" in result.stdout


def test_the_listing_says_what_it_did_not_try(clinic):
    clinic.admit(HEALTHY)
    assert "✓ No fault in the files.\n\nNot tried:\n  No hook" in checkup_text(clinic.examine())
