"""What the machine has to spare never decides a verdict."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from hookschool.harness import HarnessError, Runner, Scenario, Shell, User, bash, overlay
from hookschool.harness import runner as running
from hookschool.harness.errors import Starved
from hookschool.harness.sandbox.backend import Enclosure
from hookschool.harness.system import capacity, queue
from hookschool.harness.system.capacity import Share
from hookschool.harness.system.clock import TICK, OwnClock
from hookschool.harness.system.supervisor import Supervisor
from hookschool.harness.worker.user import Approver
from support import guard, need_sandbox, solve

SPIN = ["sh", "-c", "while :; do :; done"]
MB = 2**20


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(command):
            process = stack.enter_context(psutil.Popen(command))
            stack.callback(process.kill)
            return process

        yield start


@pytest.mark.parametrize("sees_threads", [True, False], ids=["linux", "elsewhere"])
def test_sleep_counts_and_waiting_for_a_core_does_not(start, sees_threads):
    def own_seconds(process):
        clock = OwnClock(sees_threads)
        for _ in range(6):  # past the process's start
            time.sleep(TICK / 2)
            clock.tick([process])
        before, cpu = clock.seconds, sum(process.cpu_times()[:2])
        for _ in range(8):
            time.sleep(2 * TICK)
            clock.tick([process])
        return clock.seconds - before, sum(process.cpu_times()[:2]) - cpu

    assert own_seconds(start(["sleep", "60"]))[0] > 4 * TICK
    starved, rival = start(SPIN), start(SPIN)
    if sys.platform == "linux":
        for process in (starved, rival):
            process.cpu_affinity([min(os.sched_getaffinity(0))])
    counted, used = own_seconds(starved)
    assert 0 < counted <= used + 2 * TICK


def test_a_run_that_is_frozen_for_longer_than_its_patience_goes_on():
    others = set(psutil.Process().children(recursive=True))
    script = [Shell("sleep 0.71; echo done")]
    with Runner(patience=2) as runner:
        runs = []
        thread = threading.Thread(target=lambda: runs.append(runner.run({}, Scenario(script))))
        thread.start()
        family = set()
        while thread.is_alive() and len(family) < 4:
            family = set(psutil.Process().children(recursive=True)) - others
        for act in (psutil.Process.suspend, psutil.Process.resume):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    act(process)
            time.sleep(2.5 if act is psutil.Process.suspend else 0)
        thread.join()
    assert (runs[0].trouble, runs[0].shells[0].stdout) == (None, "done\n")


def test_the_user_at_a_prompt_waits_by_the_runs_own_clock(tmp_path):
    supervisor, answered = Supervisor(tmp_path, 1, Enclosure(), own_disk=False), threading.Event()
    approver = Approver(User(["PermissionRequest"]), lambda *_: answered.set(), supervisor)
    approver.hear({"type": "control_request", "request": {"subtype": "can_use_tool"}})
    spoke = {"hook_event": "PermissionRequest", "hook_id": "1", "stdout": "{}"}
    approver.hear({"type": "system", "subtype": "hook_response", **spoke})
    assert not answered.wait(1)  # the wall clock has passed the delay, and the run's has not moved
    deadline = time.monotonic() + 60
    while not answered.wait(TICK) and time.monotonic() < deadline:
        supervisor.clock.seconds += TICK
    assert answered.is_set()


def test_patience_is_for_each_step_and_not_for_their_sum():
    with Runner(patience=1.5) as runner:
        run = runner.run({}, Scenario([Shell("sleep 0.7")] * 3))
    assert (run.trouble, len(run.shells)) == (None, 3)


def test_a_hook_that_sleeps_past_its_own_timeout_is_just_cancelled():
    with Runner() as runner:
        run = runner.run(overlay({}, guard("sleep 9", timeout=2)), Scenario([bash("true")]))
    assert (run.hooks[0].outcome, run.calls[0].ran) == ("cancelled", True)


@pytest.mark.parametrize(("starved_tries", "outcome"), [(2, "a run"), (3, "an error")])
def test_a_run_that_the_machine_decided_is_made_again(monkeypatch, starved_tries, outcome):
    results = [Starved("Starved.")] * starved_tries + [SimpleNamespace(trouble=None, kind="a run")]

    def read(*_):
        if isinstance(result := results.pop(0), Starved):
            raise result
        return result

    monkeypatch.setattr(running, "record_of", read)
    monkeypatch.setattr(Runner, "_work", lambda *_: b"{}")
    try:
        made = Runner().run({}, Scenario([])).kind
    except HarnessError:
        made = "an error"
    assert made == outcome


class GaveUp(Exception):
    pass


def give_up(_seconds):
    raise GaveUp


@pytest.fixture
def turn(tmp_path, monkeypatch):
    monkeypatch.setattr(queue, "shares", lambda: [Share("machine", 2)])
    return lambda: queue.turn_to_run(give_up, tmp_path)


def test_the_queue_lets_in_as_many_runs_as_there_are_cores(turn, tmp_path):
    with turn():
        with turn(), pytest.raises(GaveUp), turn():
            pass
        with turn():
            modes = {path.stat().st_mode & 0o777 for path in tmp_path.glob(".hookschool-*")}
    assert modes == {0o666}, "other users have to queue at the same files"


def test_short_of_memory_one_run_goes_at_a_time(turn, monkeypatch):
    monkeypatch.setattr(queue, "free_memory", lambda: 0)
    with turn(), pytest.raises(GaveUp), turn():
        pass


def test_a_suspended_check_does_not_hold_its_place_for_ever(turn, tmp_path):
    with turn(), turn():
        os.utime(tmp_path / ".hookschool-machine-0", (0, 0))
        with turn(), pytest.raises(GaveUp), turn():
            pass


def test_a_run_that_gives_way_comes_last_and_keeps_nobody_from_starting(turn, tmp_path):
    mark = tmp_path / ".hookschool-machine-waiting"
    last = partial(queue.turn_to_run, give_up, tmp_path, gives_way=lambda: True)
    with turn(), turn():
        os.utime(mark, (0, 0))
        with pytest.raises(GaveUp), last():
            pass
        assert (mark.stat().st_mtime, queue.is_anybody_waiting(tmp_path)) == (0, False)
    with last():
        pass
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(queue, "_age", lambda _: 0)  # somebody is waiting
        assert queue.is_anybody_waiting(tmp_path)
        with pytest.raises(GaveUp), last():
            pass


@pytest.mark.parametrize(("memory", "overlap"), [(2**40, True), (0, False)])
def test_a_run_that_only_sleeps_gives_up_its_core_if_there_is_memory_for_another(
    memory, overlap, tmp_path, monkeypatch
):
    monkeypatch.setattr(queue, "shares", lambda: [Share("machine", 1)])
    monkeypatch.setattr(running, "turn_to_run", partial(queue.turn_to_run, folder=tmp_path))
    monkeypatch.setattr(running, "free_memory", lambda: memory)
    sleepers = [Scenario([Shell(f"sleep 4.{n}" if overlap else f"sleep 0.{n}")]) for n in (6, 7)]
    first, second = (run.shells[0] for run in Runner().run_each({}, sleepers))
    assert (max(first.began, second.began) < min(first.ended, second.ended)) == overlap


def test_a_runner_says_once_that_it_is_waiting_and_can_be_cancelled(turn, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "turn_to_run", partial(queue.turn_to_run, folder=tmp_path))
    said = []
    runner = Runner(on_wait=lambda: said.append(threading.Timer(0.2, runner.cancel).start()))
    with turn(), turn(), pytest.raises(HarnessError, match="cancelled"):
        runner.run({}, Scenario([]))
    assert len(said) == 1


@pytest.mark.parametrize(
    ("files", "fit"),
    [
        ({"cgroup": "0::/\n", "cpu.max": "max 100000", "memory.max": "max"}, 16),
        ({"cgroup": "0::/a/b\n", "a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 1),
        ({"cgroup": "0::/\n", "memory.max": f"{1200 * MB}", "memory.stat": f"anon {400 * MB}"}, 2),
        (
            {
                "cgroup": "3:cpu,cpuacct:/docker/abc\n",
                "cpu,cpuacct/cpu.cfs_quota_us": "300000",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
            },
            3,
        ),
        ({"cgroup": "4:memory:/\n", "memory/memory.limit_in_bytes": f"{300 * MB}"}, 1),
    ],
)
def test_a_containers_quota_sets_the_number_of_jobs(tmp_path, monkeypatch, files, fit):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    for name, text in files.items():
        path = tmp_path / ("proc/self" if name == "cgroup" else "sys/fs/cgroup") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert capacity.runs_that_fit(tmp_path) == fit


def test_a_nearly_full_disk_is_an_error_and_is_not_recorded(workspace):
    need_sandbox(mounts=True)
    solve(workspace, "no_push")
    small_tmp = ["bwrap", "--dev-bind", "/", "/", "--size", str(3 * MB), "--tmpfs", "/tmp"]
    for folder in (workspace.root, workspace.course.root, sys.prefix):
        small_tmp += ["--bind", folder, folder]
    check = ["-m", "hookschool", "check", "no_push", "--json", "--workspace", workspace.root]
    # Without bubblewrap, which would give the run a disk of its own.
    command = [*small_tmp, "--setenv", "PATH", "/nowhere", sys.executable, *check]
    result = subprocess.run(command, capture_output=True, check=False)
    (report,) = json.loads(result.stdout)["exercises"]
    assert (result.returncode, report["status"]) == (2, "error")
    assert "nearly full" in report["error"]
    assert workspace.recall("progress", "no_push") is None
