"""`hookschool test`, as a person or a CI job starts it."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from hookschool.cases import CASE_FILE
from hookschool.harness import claude_binary, hook_settings, overlay, write_tree
from projects import environment, lay_out, merged
from support import SETTINGS, hookschool

GUARD = "grep -q push && { echo No pushing. >&2; exit 2; }; exit 0"
PASSES = '[[case]]\nname = "no <push>\\u001b"\nbash = "echo push"\nexpect = "block"\n'
FAILS = '[[case]]\nname = "no reset"\nbash = "echo reset"\nexpect = "block"\n'
UNDECIDED = '[[case]]\nname = "odd"\nsetup = "false"\nbash = "ls"\nexpect = "allow"\n'


@pytest.fixture
def project(tmp_path):
    settings = merged(hook_settings("PreToolUse", GUARD), hook_settings("Stop", "echo idle"))
    return lay_out(tmp_path, {SETTINGS: settings})


def run(project, cases, *options, **more):
    (project / CASE_FILE).write_text(cases)
    return hookschool("test", project, *options, env=environment(project), **more)


def test_json_and_junit_tell_passes_failures_and_no_verdict_apart(project, tmp_path):
    junit = tmp_path / "reports/hooks.xml"
    done = run(project, PASSES + FAILS + UNDECIDED, "--yes", "--json", "--junit", junit)
    assert done.returncode == 1
    report = json.loads(done.stdout)
    assert [case["passed"] for case in report["cases"]] == [True, False, None]
    assert report["cases"][1]["findings"][0].keys() == {
        "boundary",
        "file",
        "line",
        "problem",
        "fix",
    }
    assert [hook["command"] for hook in report["unreached"]] == ["echo idle"]
    suite = ElementTree.parse(junit).find("testsuite")
    assert [[part.tag for part in case] for case in suite] == [[], ["failure"], ["error"]]
    assert suite[0].get("name") == "no <push>\\x1b"


def test_it_asks_first_and_a_failure_shows_its_timeline(project):
    refused = run(project, FAILS + UNDECIDED, input="")
    assert (refused.returncode, refused.stdout.strip()) == (2, "")
    assert GUARD in refused.stderr
    assert "from the cases:\n  false" in refused.stderr
    done = run(project, FAILS, input="y\n")
    for words in ("✗ no reset (line 1)", "payload on stdin", "No case reached", "1 failed."):
        assert words in done.stdout


def test_no_verdict_and_a_bad_file_exit_2(project):
    assert run(project, UNDECIDED, "--yes").returncode == 2
    done = run(project, FAILS.replace("expect", "expects"), "--yes")
    assert done.returncode == 2
    assert "hook-tests.toml, line 4: There is no key `expects`" in done.stderr


def own_claude(tmp_path, first):
    script = f'#!/bin/bash\n{first}\nexec "{claude_binary()}" "$@"\n'
    write_tree(tmp_path, overlay({}, {"home/team/claude": script}))
    return tmp_path / "home/team/claude"


def test_the_claude_code_that_is_named_is_the_one_that_runs(project, tmp_path):
    claude = own_claude(tmp_path, "echo the team > which.txt")
    cases = PASSES + 'files = { "which.txt" = "the team" }\n'
    done = run(project, cases, "--yes", "--claude", claude)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_claude_code_that_would_run_a_command_is_given_no_case(project, tmp_path):
    claude = own_claude(tmp_path, 'set -- "${@//CLAUDE_CODE_SHELL/UNHEARD_OF}"')
    done = run(project, PASSES, "--yes", "--claude", claude)
    assert done.returncode == 2
    assert "might really run" in done.stderr


def test_it_imports_nothing_of_jupyter():
    code = "import sys, hookschool.cli.test; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = ("jupyter", "nbformat", "nbclient", "IPython", "ipy", "zmq", "claude_agent_sdk")
    assert [name for name in loaded.stdout.split() if name.startswith(heavy)] == []
