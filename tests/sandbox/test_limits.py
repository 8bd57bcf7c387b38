"""An answer meets the same limits, and has the same means, on each back end."""

import os
import shutil

import pytest

from hookschool.authoring import exercise_proofs
from hookschool.harness import Runner, Scenario, bash, overlay, write_tree
from support import COURSE, REPO, expect_proved, guard, need_sandbox, proof_id

# HOOKSCHOOL_SANDBOX=landlock ./test.sh tests/course runs them all.
SAMPLE = [proof for entry in COURSE.entries for proof in exercise_proofs(COURSE, entry)][::24]
FILL_THE_DISK = "for n in 1 2 3 4; do head -c 50M /dev/zero > $TMPDIR/$n; done; sleep 5"


on_each_back_end = pytest.mark.usefixtures("back_end")


@pytest.fixture(params=["bubblewrap", "landlock"])
def back_end(request, monkeypatch):
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", request.param)
    need_sandbox()


def hook_run(command):
    with Runner() as runner:
        return runner.run(overlay({}, guard(command)), Scenario([bash("true")]))


@on_each_back_end
def test_the_course_is_out_of_reach_and_tmp_is_the_runs_own(tmp_path):
    (tmp_path / "another student.txt").write_text("canary")
    private = [*REPO.glob("*/03_blocking/no_push.*"), *REPO.glob("solutions/03*/no_push/WHY.md")]
    private += [REPO / "pyproject.toml", tmp_path / "another student.txt"]
    reads = "".join(f"cat '{path}'; " for path in private)
    (hook,) = hook_run(f"{reads}echo own > /tmp/note && ls /tmp/note && cat /tmp/note").hooks
    assert hook.stdout == "/tmp/note\nown\n"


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
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", "bubblewrap")


@pytest.mark.usefixtures("old_bubblewrap")
def test_the_limits_hold_with_an_older_bubblewrap():
    need_sandbox(mounts=True)
    assert "disk" in hook_run(FILL_THE_DISK).trouble
    assert "sandbox of its own" in hook_run("unshare --user sleep 5").trouble


@on_each_back_end
def test_bypassing_permissions_works_for_root_too():
    scenario = Scenario(
        [bash("touch made")], allowed_tools=[], flags=["--permission-mode=bypassPermissions"]
    )
    with Runner() as runner:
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
@on_each_back_end
def test_each_limit_ends_the_run_with_its_name(command, words):
    assert words in hook_run(command).trouble


@pytest.mark.parametrize("proof", SAMPLE, ids=proof_id)
def test_a_sample_of_answers_get_their_verdicts_on_landlock(proof, monkeypatch):
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", "landlock")
    need_sandbox()
    expect_proved(proof)
