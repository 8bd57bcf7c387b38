"""The pytest plugin, in a project of somebody else's."""

import subprocess
import sys
import tomllib

from hookschool.cases import CASE_FILE
from hookschool.harness import hook_settings
from projects import environment, lay_out
from support import REPO, SETTINGS

PROJECT = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CASES = """
[[case]]
name = "pushes are blocked"
bash = "echo push"
expect = "block"

[[case]]
name = "resets are blocked"
bash = "echo reset"
expect = "block"

[[case]]
name = "undecided"
setup = "false"
bash = "ls"
expect = "allow"
"""
IN_PYTHON = """
def test_passes(hook_case):
    assert hook_case(bash="echo push").outcome == "block"

def test_fails(hook_case):
    hook_case(bash="echo push", expect="allow")
"""


def pytest_in(root, *options):
    plugin = PROJECT["entry-points"]["pytest11"]["hookschool"]
    command = [sys.executable, "-m", "pytest", "-p", plugin, "-rA", *options]
    env = environment(root) | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, text=True).stdout


def test_it_collects_the_case_file_and_runs_cases_written_in_python(tmp_path):
    files = {
        SETTINGS: hook_settings("PreToolUse", "grep -q push && exit 2; exit 0"),
        CASE_FILE: CASES,
        ".claude/worktrees/other/test_hidden.py": "def test_hidden(): pass",
        "test_hooks.py": IN_PYTHON,
    }
    printed = pytest_in(lay_out(tmp_path, files))
    assert f"PASSED {CASE_FILE}::pushes are blocked" in printed
    assert f"FAILED {CASE_FILE}::resets are blocked" in printed
    assert f"ERROR {CASE_FILE}::undecided" in printed
    assert "FAILED test_hooks.py::test_fails" in printed
    assert "2 failed, 2 passed, 1 error" in printed


def test_a_bad_case_file_is_an_error_with_its_line(tmp_path):
    printed = pytest_in(lay_out(tmp_path, {CASE_FILE: "[[case]]\nbsah = 'ls'"}))
    assert "line 2: There is no key `bsah`" in printed


def test_a_project_without_cases_loads_nothing_more(tmp_path):
    test = """
import sys

def test_modules():
    ours = {name for name in sys.modules if name.startswith("hookschool")}
    assert ours == {"hookschool", "hookschool.pytest_plugin"}
"""
    assert "1 passed" in pytest_in(lay_out(tmp_path, {SETTINGS: {}, "test_own.py": test}))
