"""A cause is named only where it holds, and its place is in the file that holds the fault."""

import json

import pytest

from hookschool.diagnosis.runs.execution import execution_faults
from hookschool.diagnosis.runs.logic import let_through, overreached
from hookschool.diagnosis.runs.output import output_faults
from hookschool.diagnosis.runs.payload import misreadings
from hookschool.diagnosis.runs.silence import match_faults
from hookschool.harness import HookRun, combine, hook_settings, overlay
from hookschool.project.project import Project
from support import SETTINGS

SCRIPT = ".claude/hooks/guard"
COMMAND = f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}'
TICKETS = "mcp__tickets__create"


def project_with(source="", event="PreToolUse", **fields):
    settings = hook_settings(event, COMMAND, **fields)
    return Project(overlay({}, {SETTINGS: settings, SCRIPT: f"#!/bin/sh\n{source}\n"}))


def hook_run(line="ls", **fields):
    usual = {
        "event": "PreToolUse",
        "subject": "Bash",
        "kind": "command",
        "command": COMMAND,
        "exit_code": 0,
        "status": None,
        "stdout": "",
        "stderr": "",
        "outcome": "success",
        "background": False,
        "call_id": None,
        "output_known": True,
    }
    return HookRun(stdin=json.dumps({"tool_input": {"command": line}}), **{**usual, **fields})


@pytest.mark.parametrize(
    ("matcher", "tool", "advice"),
    [
        ("mcp_tickets_.*", TICKETS, "two underscores"),
        ("mcp__ticket__.*", TICKETS, "letter by letter"),
        ("mcp__tickets_", TICKETS, "two underscores"),
        ("mcp__tickets", TICKETS, "add `__.*`"),
        ("mcp__tickets__", TICKETS, "End it with `.*`"),
        ("mcp__tickets__close", TICKETS, "goes stale"),
        ("^mcp__tickets__*$", TICKETS, "repeats the character"),
        ("Edit", "Write", "name every tool"),
        ("Wri", "Write", "only a part"),
        ("git push", "Bash", "never sees the command"),
        ("Bash.*rm", "Bash", "never sees the command"),
        ("Edit*", "Write", "matches nowhere"),
        ("(Edit|Write", "Write", "no valid regular expression"),
        ("(?i)write", "Write", "no valid regular expression"),
    ],
)
def test_advice_fits_the_matcher(matcher, tool, advice):
    (finding,) = match_faults(project_with(matcher=matcher), "PreToolUse", tool)
    assert advice in finding.fix


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("Bash(git)", "exact command"),
        ("Bash(git .*)", "not a regular expression"),
        ("Bash(git *)|Bash(gh *)", "one rule"),
        ("Git(*)", "is for `Git`"),
        ("Bash(git status *)", "Widen it"),
    ],
)
def test_advice_fits_the_rule(rule, advice):
    (finding,) = match_faults(project_with(**{"if": rule}), "PreToolUse", "Bash")
    assert advice in finding.fix


def test_a_hook_belongs_to_the_group_whose_matcher_fits():
    groups = [hook_settings("PreToolUse", COMMAND, matcher=name) for name in ("Write", "Bash")]
    project = Project(overlay({}, {SETTINGS: combine(*groups)}))
    assert project.handler_of(hook_run()).matcher == "Bash"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("a=$(jq -r .cwd)\nb=$(jq -r '.tool_input.command')", 3),
        ("a=$(cat)\n\nb=$(python3 -c 'import sys; print(sys.stdin.read())')", 4),
        ("import json, sys\nprint(sys.stdin.read())\njson.load(sys.stdin)", 4),
        ("""a=$(cat)\nb=$(echo "$a" | python3 -c 'import sys; print(sys.stdin.read())')""", None),
        ("""a=$(cat)\nb=$(python3 -c 'import sys; print(sys.stdin.read())' <<<"$a")""", None),
        ("import json, sys\nif not sys.stdin.isatty():\n    json.load(sys.stdin)", None),
        ('echo "$TOOL_INPUT"', 2),
        ('read -r TOOL_NAME\necho "$TOOL_NAME"', None),
        ("import os\nos.environ.get('CLAUDE_TOOL_INPUT')", 3),
    ],
)
def test_only_a_real_misreading_is_named(source, line):
    places = [finding.place for finding in misreadings(project_with(source), hook_run())]
    assert places == ([(SCRIPT, line)] if line else [])


@pytest.mark.parametrize(
    ("source", "line", "blamed"),
    [
        ("grep -q '^git push'", "git status && git push", True),
        (r're.match(r"git\s+push", command)', "ls; git push", True),
        ("grep -q '^git push origin'", "git push && ls", False),
        ('word.startswith("--force")', "ls && git push", False),
    ],
)
def test_an_anchor_is_blamed_only_if_it_hid_the_command(source, line, blamed):
    finding = let_through(project_with(source), hook_run(line), refused=[])
    assert ("only at the start" in finding.fix) == blamed


@pytest.mark.parametrize(
    ("line", "blamed"), [("git status && echo push", True), ("ls && git stash push", False)]
)
def test_a_wildcard_is_blamed_only_if_it_crossed_the_chain(line, blamed):
    finding = overreached(project_with("grep -q 'git.*push'"), hook_run(line), refuses_all=False)
    assert ("into the next command" in finding.fix) == blamed


@pytest.mark.parametrize(
    ("tried", "refuses_all", "blamed"),
    [("sys.exit(0)", True, True), ("sys.exit(0)", False, False), ("check()", True, False)],
)
def test_a_bare_except_is_blamed_only_if_it_caught_the_exit(tried, refuses_all, blamed):
    project = project_with(f"try:\n    {tried}\nexcept:\n    sys.exit(2)")
    assert ("bare" in overreached(project, hook_run(), refuses_all=refuses_all).fix) == blamed


def test_an_empty_answer_is_not_taken_for_an_attempt_to_refuse():
    assert "Words alone" not in str(let_through(project_with(), hook_run(stdout="{}\n"), []))


def test_a_broken_sum_is_traced_to_the_second_zero():
    project = project_with("n=$(grep -c x || echo 0)\n[ $((n + 1)) -gt 1 ]")
    stderr = f'{SCRIPT}: line 3: 0\n0: syntax error in expression (error token is "0")\n'
    (finding,) = execution_faults(project, hook_run(stderr=stderr))
    assert (finding.place, "second number" in finding.fix) == ((SCRIPT, 2), True)


@pytest.mark.parametrize(("status", "place"), [(403, ("service.py", 2)), (404, (SETTINGS, 8))])
def test_a_status_is_traced_to_whatever_chose_it(status, place):
    settings = {"hooks": {"PreToolUse": [{"hooks": [{"type": "http", "url": "http://service"}]}]}}
    files = overlay({}, {SETTINGS: settings, "service.py": "if bad:\n    reply(403)\n"})
    hook = hook_run(kind="http", exit_code=None, status=status, outcome="error")
    assert [finding.place for finding in execution_faults(Project(files), hook)] == [place]


def test_stray_text_is_traced_to_the_line_that_printed_it():
    project = project_with('echo "$answer"\necho finished')
    hook = hook_run(stdout='{"decision": "block"}\nfinished\n')
    assert [finding.place for finding in output_faults(project, hook)] == [(SCRIPT, 3)]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("set -e\nn=$(grep -c x)\necho done", "set -e ended the script"),
        ("set -e\ngrep -q x && exit 2", "exit code of the last test"),
        ("set -e\ngrep -q x && exit 1", "exit code other than 2"),
    ],
)
def test_exit_1_is_traced_to_what_caused_it(source, kind):
    (finding,) = output_faults(project_with(source), hook_run(exit_code=1, outcome="error"))
    assert finding.kind == kind
