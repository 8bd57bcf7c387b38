"""A workspace: its starters, its course and its journal."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from own_course import release

from hookschool.workspace import (
    Workspace,
    WorkspaceError,
    check,
    journal,
    lay_out,
    next_hint,
    standings,
)
from support import COURSE

NO_PUSH = COURSE.find("no_push")
HOOK = ".claude/hooks/no_push.py"


@pytest.fixture
def hook(workspace):
    return workspace.root / NO_PUSH.folder / HOOK


def test_a_new_workspace_holds_every_starter(workspace):
    assert all(workspace.files(entry) == entry.starter for entry in COURSE.entries)
    assert set(standings(workspace).values()) == {"not_started"}


def test_laying_out_again_adds_what_is_missing_and_overwrites_nothing(workspace, hook):
    hook.write_text("mine")
    lost = workspace.root / "03_blocking/too_late/db.py"
    lost.unlink()
    assert lay_out(workspace.root, COURSE)[1].added == 1
    assert hook.read_text() == "mine"
    assert lost.is_file()


def test_a_file_deleted_as_part_of_an_answer_stays_deleted(workspace, hook):
    hook.rename(hook.with_name("mine.py"))
    assert lay_out(workspace.root, COURSE)[1].added == 0


def test_a_workspace_of_a_later_format_is_refused(workspace):
    (workspace.root / ".hookschool/workspace.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(WorkspaceError, match="newer hookschool"):
        Workspace.find(workspace.root)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda hook: hook.write_bytes(b"x" * 3 * 2**20), "over the limit"),
        (lambda hook: hook.with_name("link").symlink_to("/etc"), "is a link"),
    ],
)
def test_files_that_cannot_be_run_as_a_copy_are_refused(workspace, hook, spoil, message):
    spoil(hook)
    (report,) = check(workspace, [NO_PUSH])
    assert report.status == "failed"
    assert message in report.criteria[0].detail


def test_what_lab_leaves_behind_is_not_work(workspace, hook):
    (hook.parent / ".ipynb_checkpoints").mkdir()
    (hook.parent / ".ipynb_checkpoints/no_push-checkpoint.py").write_text("old")
    assert standings(workspace)[NO_PUSH] == "not_started"


def test_a_workspace_cannot_bring_a_course_of_its_own(workspace):
    release(workspace.root / "inner", {"a": "a"}, ["# One"], name=COURSE.id)
    marker = {"format": 2, "course": COURSE.id, "course_folder": "inner"}
    (workspace.root / ".hookschool/workspace.json").write_text(json.dumps(marker))
    with pytest.raises(WorkspaceError, match="lies inside the workspace"):
        Workspace.find(workspace.root)


def test_the_journal_holds_checks_and_hints(workspace, hook):
    hook.write_text("#!/bin/sh\nexit 1\n")
    (report,) = check(workspace, [NO_PUSH])
    next_hint(workspace, NO_PUSH)
    checked, hinted = journal.read(workspace)
    assert (checked["kind"], checked["exercise"], checked["status"]) == (
        "check",
        "no_push",
        "failed",
    )
    assert checked["mistakes"][0] == report.criteria[0].mistake
    assert (checked["missed"], checked["unchanged"]) == (1, False)
    assert (hinted["kind"], hinted["exercise"], hinted["number"]) == ("hint", "no_push", 1)
    assert datetime.fromisoformat(checked["time"]) <= datetime.fromisoformat(hinted["time"])


def test_the_journal_outlasts_a_cut_off_line_and_several_writers(workspace):
    (workspace.root / journal.JOURNAL).write_text('{"format": 2}\n[]\n{"format": 1, "ti')
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: journal.append(workspace, "vote", n=n, text="é" * 3000), range(40)))
    assert sorted(event["n"] for event in journal.read(workspace)) == list(range(40))
