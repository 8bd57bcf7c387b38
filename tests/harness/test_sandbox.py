"""What students' code can reach while it is being graded."""

import os
import shutil
import socket
import tempfile

import pytest

from hookschool.harness import Runner, Scenario, bash, overlay, write_tree
from hookschool.harness.system import jail
from support import COURSE, REPO, grade, guard, need_jail

FILL_THE_DISK = "for n in 1 2 3 4; do head -c 50M /dev/zero > $TMPDIR/$n; done; sleep 5"


@pytest.fixture(autouse=True)
def sandbox():
    need_jail()


def hook_run(command, jailed=True):
    with Runner(jailed=jailed) as runner:
        return runner.run(overlay({}, guard(command)), Scenario([bash("true")]))


def test_canaries_and_a_listener_are_out_of_reach(tmp_path, monkeypatch):
    canary = tmp_path / "another student.txt"
    canary.write_text("canary")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "read": f"grep -q canary '{canary}'",
            "write": f"touch '{tmp_path}/written'",
            "solutions": f"ls '{REPO}/solutions/03_blocking'",
            "checkout": f"ls '{REPO}/pyproject.toml'",
            "connect": f"bash -c 'echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}'",
        }
        command = "; ".join(f"{line} >&2 && echo {name}" for name, line in attempts.items())
        assert hook_run(command).hooks[0].stdout == ""
        assert not (tmp_path / "written").exists()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        # The same attempts do work outside it, so the silence above is the sandbox's doing.
        monkeypatch.setattr(jail, "jail_problem", lambda: "not installed")
        assert hook_run(command, jailed=False).hooks[0].stdout.split() == list(attempts)


def test_a_plain_check_can_change_nothing_real_either(tmp_path):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as real:
        command = f"touch {real}/a; touch {tmp_path}/b; touch /tmp/own ~/own own && ls {real}/.."
        (hook,) = hook_run(command, jailed=False).hooks
        assert (os.listdir(real), list(tmp_path.glob("b"))) == ([], [])
    assert os.path.basename(real) in hook.stdout


@pytest.fixture
def old_bubblewrap(tmp_path, monkeypatch):
    """This one, without the options that 0.6 lacks."""
    script = f"""#!/bin/sh
case " $* " in
  " --help ") echo usage; exit;;
  *" --size "* | *" --disable-userns "*) echo "Unknown option" >&2; exit 1;;
esac
exec {shutil.which("bwrap")} "$@"
"""
    write_tree(tmp_path, overlay({}, {"bin/bwrap": script}))
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    jail._limits_of_newer_releases.cache_clear()
    yield
    jail._limits_of_newer_releases.cache_clear()


@pytest.mark.usefixtures("old_bubblewrap")
def test_the_limits_hold_with_an_older_bubblewrap():
    assert jail.jail_problem.__wrapped__() is None
    assert "disk" in hook_run(FILL_THE_DISK).trouble
    assert "sandbox of its own" in hook_run("unshare --user sleep 5").trouble


def test_bypassing_permissions_works_for_root_too():
    scenario = Scenario(
        [bash("touch made")], allowed_tools=[], flags=["--permission-mode=bypassPermissions"]
    )
    with Runner(jailed=True) as runner:
        assert runner.run({}, scenario).calls[0].changed == ("made",)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (FILL_THE_DISK, "disk"),
        ("for n in $(seq 150); do sleep 9 & done; wait", "more than 100 processes"),
        ("python3 -c 'import time; b = b\"x\" * 1700 * 2**20; time.sleep(9)'", "MB of memory"),
        ("head -c 5M /dev/zero | tr '\\0' x", "printed too much"),
    ],
    ids=["disk", "processes", "memory", "output"],
)
def test_each_limit_ends_the_run_with_its_name(command, words):
    assert words in hook_run(command).trouble


@pytest.mark.parametrize("name", ["load_project_hooks", "mcp_policy", "http_policy", "too_late"])
def test_programs_servers_and_databases_work_inside(name):
    assert grade(name, COURSE.find(name).solution, jailed=True).status == "passed"
