"""`%%save` and `reset` never destroy a version, and an old cell never replaces newer work."""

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
)

SAVE = "%%save guard/hook.sh"
STARTER = "#!/bin/sh\nexit 0"
CELLS = ["# One", "%%save demo/a.txt\nfirst", "%%save demo/a.txt\nsecond", SAVE]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    starter = {"hook.sh": f"{STARTER}\n\n", "other.txt": "other\n"}
    return release(tmp_path_factory.mktemp("course"), starter, [*CELLS, "%%save guard/new\nnew"])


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


def test_an_unchanged_cell_keeps_an_edited_file_until_it_is_insisted_on(here, hook):
    hook.write_text("from the editor")
    kept = save_cell(here, hook, STARTER)
    assert "the file is what gets graded" in kept.message
    assert "run the cell again" in kept.message
    assert hook.read_text() == "from the editor"
    assert save_cell(here, hook, STARTER, insist=True).kind == "saved"
    assert backed_up(here) == ["from the editor"]
    assert set(standings(here).values()) == {"not_started"}


def test_a_cell_that_is_edited_back_replaces_only_what_it_wrote_itself(here, hook):
    save_cell(here, hook, "first")
    save_cell(here, hook, "second", edited_from="first")
    assert save_cell(here, hook, "first", edited_from="second").kind == "saved"
    assert sorted(backed_up(here)) == ["first\n", "second\n"]
    hook.write_text("from the editor")
    assert save_cell(here, hook, "second", edited_from="first").kind == "kept"


def test_a_notebook_loaded_from_disk_into_an_open_page_replaces_nothing(here, hook, notebook):
    save_cell(here, hook, "answer", edited_from=STARTER)
    assert save_cell(here, hook, STARTER, edited_from="answer").kind == "kept"
    edit_cell(notebook, SAVE, f"{SAVE}\r\ndraft\r\n")
    save_cell(here, hook, "better", edited_from="answer")
    assert save_cell(here, hook, "draft", edited_from="better").kind == "kept"
    assert hook.read_text() == "better\n"


def test_a_file_deleted_as_part_of_an_answer_is_not_written_again(here, hook):
    hook.unlink()
    assert save_cell(here, hook, STARTER).kind == "kept"
    assert not hook.exists()
    assert save_cell(here, hook.with_name("new"), "new").kind == "saved"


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
    assert unsaved_cells(here, here.course.find("guard")) == ["guard/hook.sh"]
    save_cell(here, hook, "final")  # the browser has not saved the notebook since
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
    assert save_cell(here, hook, "my cell").starter == STARTER  # an open tab cannot undo it


def test_a_reset_cell_leaves_the_notebook_alone_and_acts_once(here, hook, notebook, course):
    (entry,) = course.entries
    edit_cell(notebook, SAVE, f"{SAVE}\nmy cell")
    before = notebook.stat()
    assert reset_from_cell(here, entry)
    assert notebook.stat().st_mtime_ns == before.st_mtime_ns
    save_cell(here, hook, "second try")
    assert reset_from_cell(here, entry) is None
    assert hook.read_text() == "second try\n"
    assert reset_from_cell(here, entry, insist=True)
    assert here.files(entry) == entry.starter


ACTIONS = ["type", "autosave", "reload", "old tab", "editor", "run", "insist", "reset", "reset()"]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.lists(st.sampled_from([*ACTIONS, "type", "run", "run"]), min_size=4, max_size=14))
@example(["type", "run", "reload", "run"])
@example(["type", "autosave", "type", "run", "reload", "run"])
@example(["type", "run", "type", "run", "old tab", "run", "insist"])
@example(["type", "run", "autosave", "reset()", "run", "reload", "run"])
def test_no_order_of_actions_loses_a_version_or_lets_an_old_cell_win(
    course, tmp_path_factory, actions
):
    here = lay_out(tmp_path_factory.mktemp("work"), course)[0]
    (entry,) = course.entries
    hook, notebook = here.root / entry.folder / "hook.sh", here.root / "01_one/01_one.ipynb"
    cell = autosaved = STARTER
    ran, overtaken = [STARTER], {STARTER}
    for number, action in enumerate(actions):
        before = hook.read_text().rstrip()
        at_risk = {before, autosaved}
        if action == "type":
            cell = f"cell {number}."
        elif action == "autosave":
            edit_cell(notebook, SAVE, f"{SAVE}\n{cell}")
            autosaved, at_risk = cell, set()
        elif action == "reload":
            cell = autosaved
        elif action == "old tab":
            cell = ran[number % len(ran)]
        elif action == "editor":
            hook.write_text(f"editor {number}.")
            at_risk = set()
        elif action == "reset":
            reset(here, entry)
            overtaken.add(autosaved)
            autosaved = STARTER
        elif action == "reset()":
            if reset_from_cell(here, entry):
                overtaken.add(autosaved)
        else:
            saving = save_cell(here, hook, cell, insist=action == "insist")
            wins = action == "insist" or cell not in overtaken
            assert hook.read_text().rstrip() == (cell if wins else before)
            if saving.kind == "saved":
                overtaken |= {cell, autosaved}
                ran.append(cell)
            if saving.kind == "restarted":
                at_risk.add(cell)
                cell = saving.starter
        everything = "".join([hook.read_text(), notebook.read_text(), *backed_up(here)])
        assert all(version in everything for version in at_risk - {STARTER})
