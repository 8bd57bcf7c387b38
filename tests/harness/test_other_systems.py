"""What the harness does on macOS and Windows, as far as Linux can show it."""

import platform
import subprocess
import sys
from contextlib import nullcontext

import pytest

from hookschool.harness import HarnessError, Sandbox, Say, bash, claude_binary
from support import COURSE, grade, guard, play, running

# Libraries are imported first, since they would believe it too.
AS_IF = (
    "import ctypes, functools, psutil, runpy, shutil, site, subprocess, sys, typer; "
    "site.getuserbase(); sys.platform = {!r}; "
)


# psutil keeps its sight, by another spelling, but as on a Mac it knows nothing of children's time.
WITHOUT_PROC = """
def no_proc(event, details):
    if event in ("open", "os.listdir", "os.scandir") and str(details[0]).startswith("/proc"):
        raise FileNotFoundError(details[0])
psutil.PROCFS_PATH = "//proc"
times = psutil.Process.cpu_times
own_times = lambda p: times(p)._replace(children_user=0, children_system=0)
psutil.Process.cpu_times = functools.wraps(times)(own_times)
sys.addaudithook(no_proc)
runpy.run_path(sys.argv[-1], run_name="__main__")
"""


@pytest.fixture
def workers_as_on_macos(monkeypatch):
    """With no sandbox, no /proc, no claim on orphans, and no sight of threads."""
    prefix = [sys.executable, "-X", "utf8", "-c", AS_IF.format("darwin") + WITHOUT_PROC]
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", "none")
    monkeypatch.setattr(Sandbox, "launcher", lambda *_: nullcontext(prefix))


@pytest.mark.usefixtures("workers_as_on_macos")
def test_a_hook_that_sleeps_past_its_timeout_has_timed_out():
    run = play(guard("sleep 30", timeout=1), bash("true"))
    assert [hook.outcome for hook in run.hooks] == ["cancelled"]


@pytest.mark.usefixtures("workers_as_on_macos")
def test_a_background_hook_that_is_working_gets_to_finish():
    work = "python3 -c 'import time\nwhile time.process_time() < 0.5: pass'; touch done"
    assert "done" in play(guard(work, event="Stop", **{"async": True}), Say("Done.")).files


@pytest.mark.usefixtures("workers_as_on_macos")
def test_a_solution_passes():
    assert grade("no_push", COURSE.find("no_push").solution).status == "passed"


@pytest.mark.usefixtures("workers_as_on_macos")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trap '' TERM; {nap}", "did not finish"),
        ("while :; do :; done; {nap}", "did not finish"),
        ("( env -i {nap} >/dev/null 2>&1 & )", "left a process running"),
    ],
)
def test_a_runaway_is_stopped_and_leaves_nothing(command, message, nap):
    report = grade("no_push", guard(command.format(nap=nap)), patience=3)
    assert report.status == "failed"
    assert message in report.criteria[0].detail
    assert not running(nap)


def test_macos_before_13_is_told_so(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "release", lambda: "22.1.0")
    assert claude_binary().is_file()
    monkeypatch.setattr(platform, "release", lambda: "21.6.0")
    with pytest.raises(HarnessError, match="macOS 13"):
        claude_binary()


def test_windows_gets_one_message():
    program = AS_IF.format("win32") + (
        "sys.modules.update(fcntl=None, resource=None, termios=None, pty=None); "
        "runpy.run_module('hookschool', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, "start"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("hookschool does not run on Windows itself. Use WSL 2")
    assert "dev container" in done.stderr
