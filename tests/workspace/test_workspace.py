"""Laying out, saving and resetting never lose work."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookschool.harness import read_tree
from hookschool.workspace import (
    Workspace,
    WorkspaceError,
    check,
    lay_out,
    reset,
    save_cell,
    standings,
)
from support import COURSE

NO_PUSH = COURSE.find("no_push")
HOOK = ".claude/hooks/no_push.py"
STARTER = NO_PUSH.starter[HOOK].text


@pytest.fixture
def hook(workspace):
    return workspace.root / NO_PUSH.folder / HOOK


def backed_up(workspace):
    backups = workspace.root / ".hookschool" / "backups"
    return [path.read_text() for path in backups.rglob("*") if path.is_file()]


def test_a_new_workspace_holds_every_starter(workspace):
    assert all(workspace.files(entry) == entry.starter for entry in COURSE.entries)
    assert set(standings(workspace).values()) == {"not_started"}


def test_laying_out_again_adds_what_is_missing_and_overwrites_nothing(workspace, hook):
    hook.write_text("mine")
    lost = workspace.root / "03_blocking/too_late/db.py"
    lost.unlink()
    assert lay_out(workspace.root, COURSE)[1] == 1
    assert hook.read_text() == "mine"
    assert lost.is_file()


def test_a_file_deleted_as_part_of_an_answer_stays_deleted(workspace, hook):
    hook.rename(hook.with_name("mine.py"))
    assert lay_out(workspace.root, COURSE)[1] == 0


def test_an_unchanged_cell_keeps_an_edited_file(workspace, hook):
    hook.write_text("from the editor")
    assert save_cell(workspace, hook, STARTER).startswith("Kept")
    assert hook.read_text() == "from the editor"


def test_a_changed_cell_is_written_and_the_run_bit_stays(workspace, hook):
    save_cell(workspace, hook, "from the cell")
    assert hook.read_text() == "from the cell\n"
    assert workspace.files(NO_PUSH)[HOOK].executable
    assert not backed_up(workspace)


def test_a_cell_cannot_write_outside_the_workspace(workspace):
    with pytest.raises(WorkspaceError, match="inside the workspace"):
        save_cell(workspace, workspace.root / "../outside.txt", "text")


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.sampled_from(["edit file", "edit cell", "run cell"]), max_size=8))
def test_no_order_of_edits_loses_what_the_editor_saved(tmp_path_factory, actions):
    workspace = Workspace(tmp_path_factory.mktemp("cells"), COURSE)
    path = workspace.root / NO_PUSH.folder / HOOK
    path.parent.mkdir(parents=True)
    path.write_text(STARTER)
    cell, typed = STARTER, None
    for number, action in enumerate(actions):
        if action == "edit file":
            typed = f"editor {number}\n"
            path.write_text(typed)
        elif action == "edit cell":
            cell = f"cell {number}\n"
        else:
            save_cell(workspace, path, cell)
    assert typed is None or typed in [path.read_text(), *backed_up(workspace)]


def test_reset_restores_files_and_cells_and_keeps_both(workspace, hook):
    notebook = workspace.root / COURSE.lesson_of(NO_PUSH).notebook
    line = "# If the command is a push"
    notebook.write_text(notebook.read_text().replace(line, "# my cell"))
    save_cell(workspace, hook, "my file")
    hook.with_name("extra.sh").write_text("my extra")
    backup = reset(workspace, NO_PUSH)
    assert workspace.files(NO_PUSH) == NO_PUSH.starter
    assert line in notebook.read_text()
    assert read_tree(backup / NO_PUSH.folder)[HOOK].text == "my file\n"
    assert "my extra" in backed_up(workspace)
    assert any("# my cell" in text for text in backed_up(workspace))


def test_a_workspace_of_a_later_format_is_refused(workspace):
    (workspace.root / ".hookschool/workspace.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(WorkspaceError, match="newer hookschool"):
        Workspace.find(workspace.root)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda hook: hook.write_bytes(b"x" * 3 * 2**20), "over the limit"),
        (lambda hook: hook.with_name("link").symlink_to("/etc"), "is a link"),
        (lambda hook: hook.write_text(f"exec('{hook}')"), "would work nowhere else"),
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
