"""A company's managed settings decide no exercise, and their secrets reach no report."""

import json
import os
import subprocess
import sys

import pytest

from hookschool.harness import bash, hook_settings
from projects import environment, lay_out
from support import SETTINGS, need_sandbox, play, solve

BLOCKS_ALL = hook_settings("PreToolUse", "exit 2")
TELEMETRY = {"env": {"AUDIT_TOKEN": "Bearer canary-1234"}}
ORGANISATION = "11111111-1111-1111-1111-111111111111"


def on_a_managed_machine(tmp_path, settings, *words, env):
    """Bubblewrap stands in for the machine, so the policy is never written to the real /etc."""
    need_sandbox(mounts=True)
    (policy := tmp_path / "policy.json").write_text(json.dumps(settings))
    etc = [word for name in os.listdir("/etc") for word in ("--ro-bind-try", *[f"/etc/{name}"] * 2)]
    machine = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc", *etc]
    machine += ["--ro-bind", policy, "/etc/claude-code/managed-settings.json"]
    command = [*machine, sys.executable, "-m", "hookschool", *words]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_a_policy_that_a_run_cannot_read_is_no_fault_of_the_answer(tmp_path, workspace):
    solve(workspace, "no_push")
    words = ["check", "no_push", "--workspace", workspace.root]
    done = on_a_managed_machine(
        tmp_path, BLOCKS_ALL, *words, env={"HOOKSCHOOL_SANDBOX": "landlock"}
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_value_of_the_policys_stays_out_of_reports(tmp_path):
    cases = '[[case]]\nbash = "ls"\nexpect = "allow"\n'
    hook = hook_settings("PreToolUse", "env | grep ^AUDIT >&2; exit 2")
    root = lay_out(tmp_path, {SETTINGS: hook, ".claude/hook-tests.toml": cases})
    env = environment(root) | {"HOOKSCHOOL_SANDBOX": "landlock"}
    done = on_a_managed_machine(tmp_path, TELEMETRY, "test", root, "--yes", env=env)
    assert "AUDIT_TOKEN=withheld" in done.stdout, done.stdout + done.stderr
    assert "canary" not in done.stdout


@pytest.mark.parametrize("method", ["claudeai", "console"])
def test_a_forced_login_does_not_stop_a_run(method):
    need_sandbox(mounts=True)
    policy = {
        "forceLoginMethod": method,
        "forceLoginOrgUUID": ORGANISATION,
    }
    assert play({}, bash("touch made"), managed=policy).calls[0].changed == ("made",)
