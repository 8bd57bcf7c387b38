"""The learner's commands, run as a learner would."""

import json
import subprocess
import sys

import pexpect
from own_course import release

from support import COURSE, hookschool, solve

HOOK = "03_blocking/no_push/.claude/hooks/no_push.py"


def test_check_reports_and_progress_remembers(workspace):
    inside = workspace.root / "03_blocking/no_push/.claude"
    solve(workspace, "no_push")
    result = hookschool("check", "no_push", "--json", cwd=inside)
    (report,) = json.loads(result.stdout)["exercises"]
    assert (result.returncode, report["id"], report["status"]) == (0, "no_push", "passed")
    assert all({"text", "passed", "detail"} <= each.keys() for each in report["criteria"])
    (failed,) = json.loads(hookschool("check", "too_late", "--json", cwd=inside).stdout)[
        "exercises"
    ]
    assert {each["passed"] for each in failed["criteria"] if each["skipped"]} == {None}
    assert "✓ no_push" in hookschool("progress", cwd=inside).stdout
    (workspace.root / HOOK).write_text("#!/bin/sh\nprintf '\\033[2J' >&2; exit 1\n")
    assert "◐ no_push" in hookschool("progress", cwd=inside).stdout
    result = hookschool("check", "no_push", "--timeline", "--workspace", workspace.root)
    assert result.returncode == 1
    assert "Only exit 2 blocks" in result.stdout
    assert '"hook_event_name": "PreToolUse"' in result.stdout
    assert "\\x1b[2J" in result.stdout


def test_checking_a_fresh_workspace_finds_nothing_started(workspace):
    result = hookschool("check", "--json", cwd=workspace.root)
    statuses = [report["status"] for report in json.loads(result.stdout)["exercises"]]
    assert (result.returncode, statuses) == (1, ["not_started"] * len(COURSE.entries))


def test_a_mistyped_name_gets_a_suggestion(workspace):
    result = hookschool("check", "no-psuh", cwd=workspace.root)
    assert result.returncode == 2
    assert "Did you mean no_push?" in result.stderr


def test_outside_a_workspace_it_says_how_to_get_one(tmp_path):
    result = hookschool("check", cwd=tmp_path)
    assert result.returncode == 2
    assert "hookschool start" in result.stderr


def test_hints_come_one_at_a_time(workspace):
    first, second, _ = COURSE.find("no_push").exercise.hints
    once = hookschool("hint", "no_push", cwd=workspace.root).stdout
    assert first in once
    assert second not in once
    assert second in hookschool("hint", "no_push", cwd=workspace.root).stdout


def test_solution_prints_and_reset_backs_up(workspace):
    (workspace.root / HOOK).write_text("mine")
    assert "sys.exit(2)" in hookschool("solution", "no_push", cwd=workspace.root).stdout
    assert (workspace.root / HOOK).read_text() == "mine"
    reset = hookschool("reset", "no_push", cwd=workspace.root)
    assert (reset.returncode, "Reload" in reset.stdout) == (0, False)  # no cell was changed
    (kept,) = workspace.root.glob(f".hookschool/backups/*/{HOOK}")
    assert kept.read_text() == "mine"


def test_watch_checks_again_after_a_save(workspace):
    command = [sys.executable, "-m", "hookschool", "check", "--watch", "no_push"]
    with subprocess.Popen(command, cwd=workspace.root, stdout=subprocess.PIPE, text=True) as watch:
        try:
            assert "not started" in watch.stdout.readline()
            solve(workspace, "no_push")
            assert any("no_push: passed" in line for line in watch.stdout)
        finally:
            watch.terminate()


def test_several_checks_show_a_progress_bar_on_a_terminal(workspace):
    arguments = ["-m", "hookschool", "check", "3"]
    terminal = pexpect.spawn(sys.executable, arguments, cwd=workspace.root, env={"TERM": "xterm"})
    shown = terminal.read().decode()
    assert "Checking" in shown
    assert "0 of 4 passed, 4 not started." in shown


def test_a_workspace_remembers_its_course(tmp_path, workspace):
    release(tmp_path / "course", {"hook.sh": "starter"}, ["# One"])
    assert hookschool("init", "work", "--course", "course", cwd=tmp_path).returncode == 0
    assert "(0 files added)" in hookschool("init", tmp_path / "work").stdout
    another = hookschool("start", workspace.root, "--course", tmp_path / "course")
    assert (another.returncode, "belongs to the course hookschool" in another.stderr) == (2, True)

    (tmp_path / "course").rename(tmp_path / "moved")
    gone = hookschool("progress", cwd=tmp_path / "work")
    assert (gone.returncode, f"is no longer in {tmp_path}/course" in gone.stderr) == (2, True)
    hookschool("init", "work", "--course", "moved", cwd=tmp_path)
    assert "Next: guard" in hookschool("progress", cwd=tmp_path / "work").stdout
