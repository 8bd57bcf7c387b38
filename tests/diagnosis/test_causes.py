"""A cause is named only where it holds, and its place is in the file that holds the fault."""

import json
from dataclasses import replace

import pytest

from hookschool.diagnosis import Expectation, explain
from hookschool.harness import HookRun, Run, Scenario, ToolCall, combine, hook_settings, overlay
from hookschool.project import Project, crash_behind_block, failed_import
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


def run_with(*hooks):
    """A record with a call for each hook, and nothing else."""
    calls = [
        ToolCall("id", "Bash", {}, "ran", "", "", (hook,), "", {}, {}, False, False)
        for hook in hooks
    ]
    return Run(
        Scenario([]), {}, {}, tuple(calls), (), (), (), {}, (), frozenset(), "", (), "", None
    )


def why_not(wanted, project, hook, *others):
    expectation = Expectation(wanted, [(hook.event, hook.subject)], [hook])
    return explain(expectation, run_with(hook, *others), project)


def why_idle(project, tool):
    return explain(Expectation.to_fire("PreToolUse", tool), run_with(), project)


def refusal(line="ls", **fields):
    return hook_run(line, exit_code=2, outcome="error", **fields)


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
    (finding,) = why_idle(project_with(matcher=matcher), tool)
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
    (finding,) = why_idle(project_with(**{"if": rule}), "Bash")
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
    places = [finding.place for finding in why_not("work", project_with(source), hook_run())]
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
    (finding,) = why_not("block", project_with(source), hook_run(line))
    assert ("only at the start" in finding.fix) == blamed


@pytest.mark.parametrize(
    ("line", "blamed"), [("git status && echo push", True), ("ls && git stash push", False)]
)
def test_a_wildcard_is_blamed_only_if_it_crossed_the_chain(line, blamed):
    (finding,) = why_not("allow", project_with("grep -q 'git.*push'"), refusal(line), hook_run())
    assert ("into the next command" in finding.fix) == blamed


@pytest.mark.parametrize(
    ("tried", "refuses_all", "blamed"),
    [("sys.exit(0)", True, True), ("sys.exit(0)", False, False), ("check()", True, False)],
)
def test_a_bare_except_is_blamed_only_if_it_caught_the_exit(tried, refuses_all, blamed):
    project = project_with(f"try:\n    {tried}\nexcept:\n    sys.exit(2)")
    (finding,) = why_not("allow", project, refusal(), *([] if refuses_all else [hook_run()]))
    assert ("bare" in finding.fix) == blamed


def test_an_empty_answer_is_not_taken_for_an_attempt_to_refuse():
    (finding,) = why_not("block", project_with(), hook_run(stdout="{}\n"))
    assert "Words alone" not in str(finding)


def test_a_broken_sum_is_traced_to_the_second_zero():
    project = project_with("n=$(grep -c x || echo 0)\n[ $((n + 1)) -gt 1 ]")
    stderr = f'{SCRIPT}: line 3: 0\n0: syntax error in expression (error token is "0")\n'
    (finding,) = why_not("work", project, hook_run(stderr=stderr))
    assert (finding.place, "second number" in finding.fix) == ((SCRIPT, 2), True)


@pytest.mark.parametrize(("status", "place"), [(403, ("service.py", 2)), (404, (SETTINGS, 8))])
def test_a_status_is_traced_to_whatever_chose_it(status, place):
    settings = {"hooks": {"PreToolUse": [{"hooks": [{"type": "http", "url": "http://service"}]}]}}
    files = overlay({}, {SETTINGS: settings, "service.py": "if bad:\n    reply(403)\n"})
    hook = hook_run(kind="http", exit_code=None, status=status, outcome="error")
    assert [finding.place for finding in why_not("work", Project(files), hook)] == [place]


def test_stray_text_is_traced_to_the_line_that_printed_it():
    project = project_with('echo "$answer"\necho finished')
    hook = hook_run(stdout='{"decision": "block"}\nfinished\n')
    assert [finding.place for finding in why_not("work", project, hook)] == [(SCRIPT, 3)]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("set -e\nn=$(grep -c x)\necho done", "set -e ended the script"),
        ("set -e\ngrep -q x && exit 2", "exit code of the last test"),
        ("set -e\ngrep -q x && exit 1", "exit code other than 2"),
    ],
)
def test_exit_1_is_traced_to_what_caused_it(source, kind):
    (finding,) = why_not("work", project_with(source), hook_run(exit_code=1, outcome="error"))
    assert finding.kind == kind


LINTS = 'bash -n "$(jq -r .tool_input.file_path)" || exit 2'
UNENDED = "line 2: syntax error: unexpected end of file"


@pytest.mark.parametrize(
    ("source", "stderr", "has_crashed"),
    [
        (LINTS, f"/sandbox/project/run.sh: {UNENDED}", False),
        (LINTS, f"/sandbox/project/.claude/hooks/new.sh: {UNENDED}", False),
        (LINTS, f"/sandbox/project/{SCRIPT}: {UNENDED}", True),
        ("sh -n build.sh", "build.sh: 2: Syntax error: end of file unexpected", False),
        ("jq -r .tool_input.command | bash -n || exit 2", f"bash: {UNENDED}", False),
        ('bash -n -c "$line" || exit 2', f"bash: -c: {UNENDED}", False),
        ("./run-tests.sh >&2 || exit 2", f"./run-tests.sh: {UNENDED}", False),
        ("make test >&2 || exit 2", "scripts/a.sh: 3: cannot open data: No such file", False),
        ("exec tools/check.sh", f"tools/check.sh: {UNENDED}", True),
        (
            f'. "$(dirname "$0")/lib"\n{LINTS}',
            f"/sandbox/project/.claude/hooks/lib: {UNENDED}",
            True,
        ),
        ("bash -c 'if true'", f"bash: -c: {UNENDED}", True),
        ("python3 gone.py", "python3: can't open file 'gone.py'", True),
    ],
)
def test_a_crash_is_an_error_in_the_hooks_own_code(source, stderr, has_crashed):
    project, hook = project_with(source), refusal(stderr=stderr)
    assert bool(crash_behind_block(project, hook)) == has_crashed
    assert bool(why_not("run_cleanly", project, hook)) == has_crashed


NO_YAML = "No module named 'yaml'"
TRIES = "try:\n    import yaml\nexcept ImportError as error:\n    print(error)\n"


@pytest.mark.parametrize(
    ("source", "output", "has_failed"),
    [
        (f"{TRIES}    sys.exit(0)", {"stdout": f'{{"systemMessage": "Error: {NO_YAML}"}}'}, True),
        ("import yaml", {"stderr": f"ModuleNotFoundError: {NO_YAML}"}, True),
        ("from kit.core import load", {"stderr": "No module named 'kit'"}, True),
        ("const y = require('yaml')", {"stderr": "Error: Cannot find module 'yaml'"}, True),
        (f"{TRIES}    yaml = None", {"stderr": NO_YAML}, False),
        ("pytest -q; true", {"stdout": f"ModuleNotFoundError: {NO_YAML}"}, False),
    ],
)
def test_an_import_has_failed_if_the_hook_needs_it(source, output, has_failed):
    project, hook = project_with(source), hook_run(**output)
    assert bool(failed_import(project, hook)) == has_failed
    kinds = [finding.kind for finding in why_not("run_cleanly", project, hook)]
    assert kinds == ["import failed"] * has_failed


@pytest.mark.parametrize(
    ("source", "advice", "line"),
    [
        ("try:\n    a = open('answer').read()\nexcept OSError:\n    a = 'deny'", "no test of", 5),
        ("echo start\ncurl -s approver || exit 2", "no test of", 3),
        ("\nexit 2", "no test of the payload", 3),
        ("grep -q rm || exit 0\nexit 2", "catches more than it should", None),
    ],
)
def test_a_test_is_blamed_only_if_there_is_one(source, advice, line):
    findings = why_not("allow", project_with(source), refusal())
    assert (advice in findings[-1].fix, findings[-1].place.line) == (True, line)


@pytest.mark.parametrize(
    ("prompt", "kind"), [("hello", "matcher is ignored"), ("I am stuck", "guard blocks too much")]
)
def test_an_ignored_matcher_is_blamed_if_it_would_have_kept_the_hook_out(prompt, kind):
    project = project_with("exit 2", "UserPromptSubmit", matcher="broken|stuck")
    hook = replace(refusal(event="UserPromptSubmit"), stdin=json.dumps({"prompt": prompt}))
    assert why_not("allow", project, hook)[0].kind == kind


def test_a_field_that_one_tool_lacks_is_not_said_to_be_missing_from_the_event():
    source = "import json, sys\nprint(json.load(sys.stdin)['tool_input']['file_path'])"
    settings = hook_settings("PreToolUse", COMMAND)
    files = {SETTINGS: settings, SCRIPT: f"#!/usr/bin/env python3\n{source}\n"}
    said = str(why_not("block", Project(overlay({}, files)), hook_run()))
    assert "`tool_input.file_path`, and this call's payload has no such field" in said


@pytest.mark.parametrize(("named", "crashed"), [("/sandbox/project/app.py", False), (SCRIPT, True)])
def test_a_linters_report_on_the_edited_file_is_no_crash_of_the_hook(named, crashed):
    said = f'  File "{named}", line 1\n    def (\nSyntaxError: invalid syntax\n'
    hook = hook_run(event="PostToolUse", exit_code=1, outcome="error", stderr=said)
    hook = replace(hook, stdin=json.dumps({"tool_input": {"file_path": "/sandbox/project/app.py"}}))
    project = project_with('python3 -m py_compile "$f" || exit 1', "PostToolUse")
    causes = " ".join(each.problem for each in why_not("work", project, hook))
    assert ("The hook crashed" in causes, bool(causes)) == (crashed, True)
