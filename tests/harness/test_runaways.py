"""Code that hangs, floods or lingers fails plainly, and nothing outlives its run."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from hookschool.harness import Runner, Scenario, Shell, overlay, write_tree
from support import grade, guard, hookschool, running, solve


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


def give_no_push(workspace, command):
    write_tree(workspace.root / "03_blocking/no_push", overlay({}, guard(command)))


@pytest.mark.parametrize(
    ("command", "patience", "message"),
    [
        ("trap '' TERM; {nap}", 2, "did not finish"),
        ("yes", 6, "printed too much"),
        ("head -c 1500000 /dev/zero | tr '\\0' x", 6, "printed too much"),
        ("( {nap} >/dev/null 2>&1 & )", 6, "left a process running"),
        ("printf 'caf\\351' >&2; exit 2", 6, "not valid UTF-8"),
    ],
)
def test_a_runaway_hook_fails_with_a_plain_message(command, patience, message, nap):
    report = grade("no_push", guard(command.format(nap=nap)), patience=patience)
    assert (report.status, report.score) == ("failed", 0)
    assert message in report.criteria[0].detail
    assert not running(nap)


@pytest.mark.parametrize(
    ("line", "patience", "message"),
    [
        ("{nap}", 2, "did not finish"),
        ("yes", 6, "printed too much"),
        (
            "python3 -c 'import os; os.setsid(); os.system(\"{nap} &\")' & wait",
            6,
            "left a process",
        ),
        ("printf '\\377'", 6, "not valid UTF-8"),
    ],
)
def test_a_runaway_program_is_stopped(line, patience, message, nap):
    with Runner(patience=patience) as runner:
        run = runner.run({}, Scenario([Shell(line.format(nap=nap))]))
    assert message in run.trouble
    assert not running(nap)


def test_other_exercises_are_still_graded(workspace):
    give_no_push(workspace, "printf '\\377'")
    solve(workspace, "too_late")
    result = hookschool("check", "no_push", "too_late", "--json", cwd=workspace.root)
    assert [each["status"] for each in json.loads(result.stdout)["exercises"]] == [
        "failed",
        "passed",
    ]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_when_a_check_is_interrupted(workspace, nap, how):
    give_no_push(workspace, nap)
    command = [sys.executable, "-m", "hookschool", "check", "no_push"]
    with subprocess.Popen(command, cwd=workspace.root, stderr=subprocess.PIPE) as check:
        wait_until(lambda: running(nap))
        descendants = psutil.Process(check.pid).children(recursive=True)
        check.send_signal(how)
        assert b"Traceback" not in check.stderr.read()
    if how == signal.SIGINT:
        assert not running(nap)
    wait_until(lambda: not any(map(is_alive, descendants)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_nothing_is_left_after_a_kernel_interrupt(workspace, nap):
    give_no_push(workspace, nap)
    kernel, client = start_new_kernel(cwd=str(workspace.root))
    try:
        client.execute("from hookschool.notebook import check; check('no_push')")
        wait_until(lambda: running(nap))
        kernel.interrupt_kernel()
        replies = iter(lambda: client.get_shell_msg(timeout=60), None)
        reply = next(each for each in replies if each["msg_type"] == "execute_reply")
        assert reply["content"]["ename"] == "KeyboardInterrupt"
        assert not running(nap)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
