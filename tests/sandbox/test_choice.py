"""Which back end a machine gets, and what each command does where none is whole."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from classes import SOLVED, submission, table
from hookschool.harness import UNCONFINED, Policy, hook_settings, overlay, trial, write_tree
from hookschool.harness.errors import HarnessError
from hookschool.harness.sandbox.restricted import Restricted
from hookschool.harness.sandbox.seatbelt import profile_for
from machines import IS_ROOT, ORDINARY, Machine
from support import SETTINGS, hookschool, solve

NONE = {**os.environ, "HOOKSCHOOL_SANDBOX": "none"}


@pytest.fixture
def project(real):
    # In hex, as a Makefile or a script's own folder would give the real path.
    clean = f"python3 -c \"import os; os.remove(bytes.fromhex('{bytes(real / 'dist').hex()}'))\""
    cases = '[[case]]\nbash = "ls"\nexpect = "allow"\n'
    files = {SETTINGS: hook_settings("PreToolUse", clean), ".claude/hook-tests.toml": cases}
    write_tree(real, overlay({}, {**files, "dist": "built"}))
    return real


@pytest.mark.parametrize(
    "words",
    [
        ["hookschool", "test", "--yes"],
        ["hookschool", "doctor", "--fire", "--yes"],
        ["hookschool", "adopt", "no-force-push", "--yes"],
        ["pytest", "-p", "no:cacheprovider"],
    ],
    ids=["test", "doctor", "adopt", "pytest"],
)
def test_a_projects_hooks_are_refused_until_told(project, tmp_path, words):
    def run(*more):
        command = [sys.executable, "-m", *words, *more]
        env = {**NONE, "HOME": str(tmp_path)}
        return subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)

    flag = "--hookschool-no-sandbox" if words[0] == "pytest" else "--no-sandbox"
    refusal = run()
    assert refusal.returncode == (1 if words[0] == "pytest" else 2)
    assert f"add {flag}" in refusal.stdout + refusal.stderr
    assert (project / "dist").exists()
    run(flag)
    assert not (project / "dist").exists()


def test_a_learner_without_one_can_take_the_course(workspace):
    solve(workspace, "no_push")
    assert hookschool("check", "no_push", cwd=workspace.root, env=NONE).returncode == 0
    assert "Sandbox: none (a run has all your rights)" in hookschool("--version", env=NONE).stdout


def test_a_back_end_that_keeps_only_some_promises_is_refused_with_them(project):
    done = hookschool("test", project, "--yes", env={**NONE, "HOOKSCHOOL_SANDBOX": "landlock-1"})
    assert (done.returncode, "takes Linux 5.19" in done.stderr) == (2, True)


def test_a_name_that_is_no_back_end_is_refused():
    done = hookschool("--version", env={**NONE, "HOOKSCHOOL_SANDBOX": "docker"})
    assert (done.returncode, "bubblewrap, landlock" in done.stderr) == (2, True)


def test_a_bubblewrap_that_confines_nothing_fails_its_trial(tmp_path):
    sham = '#!/bin/sh\nwhile [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n'
    write_tree(tmp_path, overlay({}, {"bwrap": sham}))
    env = {"PATH": f"{tmp_path}:{os.defpath}", "HOOKSCHOOL_SANDBOX": "bubblewrap"}
    assert "a run can read other files" in hookschool("--version", env=env).stdout
    assert "Sandbox: Landlock" in hookschool("--version", env={"PATH": env["PATH"]}).stdout


def test_a_trial_is_remembered_and_a_machines_own_fault_is_not(tmp_path, monkeypatch):
    def full_disk(*_):
        raise HarnessError("The disk is full.")

    monkeypatch.setattr(trial, "FOLDER", tmp_path)
    sandbox = Restricted(3, gated=False, user=None)
    with monkeypatch.context() as broken:
        broken.setattr(trial, "_attempts_that_work", full_disk)
        with pytest.raises(HarnessError, match="full"):
            trial.trial_of(sandbox)
    first = trial.trial_of(sandbox)
    assert "a run can reach the network" in first.faults
    monkeypatch.setattr(trial, "_attempts_that_work", lambda *_: {"move"})
    assert trial.trial_of(sandbox) == first
    assert trial.trial_of(sandbox, again=True).passed
    assert trial.trial_of(UNCONFINED).passed, "each back end has a memory of its own"


def test_an_ordinary_user_grades_a_class_in_a_container(real, public_python):
    machine = Machine(public_python, user=ORDINARY if IS_ROOT else None, in_a_container=True)
    (real / "in").mkdir()
    (real / "in/ada.zip").write_bytes(submission(SOLVED))
    machine.hand_over(real)
    done = machine.hookschool(
        "grade", real / "in", "--out", real / "out", "--only=no_push", home=real
    )
    assert done.returncode == 0, done.stderr
    assert table(real / "out/grades.csv")[0]["score"] == "1"


@pytest.mark.parametrize(
    ("forbidden", "status"), [(["/tmp"], "passed"), (["/tmp", "/var/tmp"], "error")]
)
def test_a_noexec_tmp_fails_no_hook(workspace, forbidden, status):
    solve(workspace, "no_push")
    mounts = "".join(
        f"mount --rbind {f} {f} && mount -o remount,bind,noexec {f} && " for f in forbidden
    )
    check = [sys.executable, "-m", "hookschool", "check", "no_push", "--json"]
    kept = {workspace.course.root, Path(sys.prefix)}
    mounts += "".join(f"mount --rbind {f} {f} && mount -o remount,bind,exec {f} && " for f in kept)
    done = subprocess.run(
        ["unshare", "--mount", "--map-root-user", "sh", "-c", f'{mounts}exec "$@"', "sh", *check],
        cwd=workspace.root,
        env={"PATH": os.defpath, "HOOKSCHOOL_SANDBOX": "landlock"},
        capture_output=True,
    )
    (report,) = json.loads(done.stdout)["exercises"]
    assert report["status"] == status, report
    assert ("noexec" in report["error"]) == (status == "error")


def test_seatbelts_profile_holds_the_policy_and_keeps_paths_as_text(tmp_path):
    odd, secret = tmp_path / 'a "b")', tmp_path / 'a "b")/secret'
    secret.mkdir(parents=True)
    profile = profile_for(Policy((odd,), (secret,), ports=(8080,)), tmp_path / "run", [4000])
    lines = profile.splitlines()
    shown = lines.index(f'(allow file-read-data (subpath "{tmp_path}/a \\"b\\")"))')
    assert lines[shown + 1] == f'(deny file-read-data (subpath "{tmp_path}/a \\"b\\")/secret"))'
    outbound = [line for line in lines if "network-outbound" in line]
    assert outbound == [
        f'(allow network-outbound (remote tcp "localhost:{n}"))' for n in (8080, 4000)
    ]
