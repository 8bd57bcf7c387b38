"""Outside Lab, `%%save` and `reset` destroy no version, and only a changed cell replaces a file."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from own_course import backed_up, edit_cell, release, sources

from hookschool.workspace import (
    WorkspaceError,
    lay_out,
    reset,
    reset_from_cell,
    save_cell,
    standings,
    unsaved_cells,
    was_reset_from_cell,
)

SAVE = "%%save guard/hook.sh"
STARTER = "#!/bin/sh\nexit 0"
CELLS = ["# One", "%%save demo/a.txt\nfirst", "%%save demo/a.txt\nsecond", SAVE]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    starter = {"hook.sh": f"{STARTER}\n\n", "other.txt": "other\n"}
    return release(tmp_path_factory.mktemp("course"), starter, CELLS)


@pytest.fixture
def here(course, tmp_path):
    return lay_out(tmp_path / "work", course)[0]


@pytest.fixture
def hook(here):
    return here.root / "01_one/guard/hook.sh"


@pytest.fixture
def notebook(here):
    return here.root / "01_one/01_one.ipynb"


def test_a_cell_is_filled_from_its_starter_and_running_it_starts_nothing(here, hook, notebook):
    assert f"{SAVE}\n{STARTER}" in sources(notebook)
    assert save_cell(here, hook, STARTER).message == "Saved guard/hook.sh."
    assert set(standings(here).values()) == {"not_started"}


def test_a_changed_cell_is_written_and_the_run_bit_stays(here, hook):
    save_cell(here, hook, "from the cell")
    assert hook.read_text() == "from the cell\n"
    assert hook.stat().st_mode & 0o100
    assert not backed_up(here)


@pytest.mark.parametrize("cell", [STARTER, f"{STARTER}\n# a comment"])
def test_no_cell_replaces_an_edited_file_however_often_it_is_run(here, hook, cell):
    hook.write_text("from the editor")
    for _ in range(3):
        assert "the file is what gets graded" in save_cell(here, hook, cell).message
    assert hook.read_text() == "from the editor"
    assert backed_up(here) == ([] if cell == STARTER else [f"{cell}\n"])
    assert save_cell(here, hook, "from the editor").is_saved  # which joins them again
    assert save_cell(here, hook, "and on").is_saved


def test_an_undo_is_saved_and_a_stale_notebook_is_not(here, hook):
    save_cell(here, hook, "first")
    save_cell(here, hook, "experiment", agreed="first")
    assert save_cell(here, hook, "first", agreed="experiment").is_saved
    assert sorted(backed_up(here)) == ["experiment\n", "first\n"]
    for stale in (STARTER, "experiment"):  # in a new kernel
        assert not save_cell(here, hook, stale).is_saved
    assert hook.read_text() == "first\n"


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfa\nb\n", b"a\r\nb\r\n", b"a\nb", b"a\nb\n\n"])
def test_what_an_editor_adds_on_its_own_is_no_difference(here, hook, data):
    hook.write_bytes(data)
    assert save_cell(here, hook, "a\nb").is_saved
    assert hook.read_bytes() == data


def test_a_file_deleted_as_part_of_an_answer_is_not_written_again(here, hook):
    hook.unlink()
    assert not save_cell(here, hook, STARTER).is_saved
    assert not hook.exists()
    assert save_cell(here, hook, "a new text").is_saved


def test_demonstrations_take_turns_at_one_file_on_every_run(here):
    demo = here.root / "01_one/demo/a.txt"
    for text in ["first", "second"] * 2:
        assert save_cell(here, demo, text).message == "Saved demo/a.txt."
        assert demo.read_text() == f"{text}\n"


def test_a_cell_cannot_write_outside_the_workspace(here):
    with pytest.raises(WorkspaceError, match="inside the workspace"):
        save_cell(here, here.root / "../outside.txt", "text")


def test_only_a_cell_that_was_edited_and_never_run_is_unsaved(here, hook, notebook):
    hook.write_text("from the editor")
    edit_cell(notebook, "%%save demo", "%%save demo/a.txt\nplayed with")
    assert unsaved_cells(here) == []
    edit_cell(notebook, SAVE, f"{SAVE}\r\ndraft\r\n")
    assert unsaved_cells(here) == ["guard/hook.sh"]
    hook.write_text("draft")
    assert unsaved_cells(here) == []


def test_reset_restores_files_and_cells_and_keeps_both(here, hook, notebook, course):
    (entry,) = course.entries
    edit_cell(notebook, SAVE, f"{SAVE}\nmy cell")
    save_cell(here, hook, "my file")
    hook.with_name("extra.sh").write_text("my extra")
    backup = reset(here, entry)
    assert here.files(entry) == entry.starter
    assert f"{SAVE}\n{STARTER}" in sources(notebook)
    assert (backup / entry.folder / "hook.sh").read_text() == "my file\n"
    assert (backup / entry.folder / "extra.sh").read_text() == "my extra"
    assert f"{SAVE}\nmy cell" in sources(backup / "01_one/01_one.ipynb")
    assert not save_cell(here, hook, "my cell").is_saved  # an open tab cannot undo it
    assert save_cell(here, hook, "second try", agreed="my file").is_saved


def test_a_reset_cell_leaves_the_notebook_alone_and_is_remembered(here, hook, notebook, course):
    (entry,) = course.entries
    edit_cell(notebook, SAVE, f"{SAVE}\nmy cell")
    before = notebook.stat()
    assert not was_reset_from_cell(here, entry)
    reset_from_cell(here, entry)
    assert notebook.stat().st_mtime_ns == before.st_mtime_ns
    assert was_reset_from_cell(here, entry)


ACTIONS = ["type", "type", "undo", "autosave", "reopen", "editor", "run", "run", "run", "reset"]


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.lists(st.sampled_from(ACTIONS), min_size=4, max_size=14))
@example(["type", "editor", "run", "run"])
@example(["type", "run", "type", "run", "undo", "run"])
def test_no_order_of_actions_loses_a_version_or_replaces_an_editors_work(
    course, tmp_path_factory, actions
):
    here = lay_out(tmp_path_factory.mktemp("work"), course)[0]
    (entry,) = course.entries
    hook, notebook = here.root / entry.folder / "hook.sh", here.root / "01_one/01_one.ipynb"
    typed, autosaved, agreed = [STARTER], STARTER, None
    for number, action in enumerate(actions):
        before, cell = hook.read_text().rstrip(), typed[-1]
        at_risk = {before}
        if action == "type":
            typed.append(f"cell {number}.")
        elif action == "undo":
            typed = typed[:-1] or typed
        elif action == "autosave":
            edit_cell(notebook, SAVE, f"{SAVE}\n{cell}")
            autosaved = cell
        elif action == "reopen":
            typed, agreed = [autosaved], None
        elif action == "editor":
            hook.write_text(f"editor {number}.")
            at_risk = set()
        elif action == "reset":
            reset(here, entry)
            at_risk.add(autosaved)
            autosaved = STARTER
        else:
            is_saved = save_cell(here, hook, cell, agreed).is_saved
            assert hook.read_text().rstrip() == (cell if is_saved else before)
            assert is_saved or before != agreed
            assert not (is_saved and before.startswith("editor"))
            agreed = cell if is_saved else agreed
            at_risk.add(cell)
        everything = "".join([hook.read_text(), *backed_up(here)])
        assert all(version in everything for version in at_risk - {STARTER})
