"""A refusal by the sandbox cancels a verdict. A guard that uses the same words keeps it."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from hookschool.cases import Case
from hookschool.harness import hook_settings
from hookschool.testing.refusals import refused_files
from projects import assert_passed, lay_out, results_of
from support import SETTINGS

REAL = [
    "touch: cannot touch '/etc/hosts': Read-only file system",
    "chmod: changing permissions of 'a': Operation not permitted",
    "./guard.sh: line 3: kill: (1) - Operation not permitted",
    "/my hooks/guard: 2: kill: Operation not permitted",
    "PermissionError: [Errno 1] Operation not permitted",
    "Error: EPERM: operation not permitted, open 'a'",
    "Error: kill EPERM",
    "error: Read-only file system (os error 30)",
    "fatal: Unable to create '/srv/a/index.lock': Read-only file system",
    "Could not write the log /var/log/guard (EROFS)",
]
REASONS = [
    "Operation not permitted",
    "Blocked: Operation not permitted",
    "EPERM: this project allows no pushes",
    "BLOCKED: rm /etc/hosts: Operation not permitted",
    "Operation not permitted: /etc/hosts is protected. See /app/POLICY.md.",
    "Read-only file system: the agent may only read",
    "Permission denied: {folder}/a",
]


@pytest.mark.parametrize("line", REAL + REASONS)
def test_only_a_real_error_is_the_sandboxes(line, tmp_path):
    stdin = json.dumps({"tool_input": {"command": f"rm /etc/hosts {tmp_path}/a"}})
    said = line.format(folder=tmp_path)
    hook = SimpleNamespace(event="PreToolUse", command="h", stdin=stdin, stderr=said, exit_code=2)
    run = SimpleNamespace(hooks=[hook], shells=[])
    assert any(refused_files(run, None, Path("/app"))) == (line in REAL)


def test_a_guard_that_says_operation_not_permitted_gets_its_verdict(tmp_path):
    guard = hook_settings("PreToolUse", "echo 'EPERM: Operation not permitted' >&2; exit 2")
    assert_passed(
        *results_of(lay_out(tmp_path, {SETTINGS: guard}), Case(bash="ls", expect="block"))
    )
