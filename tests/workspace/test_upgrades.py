"""A workspace follows its course from release to release, and the learner's work comes along."""

import itertools
import resource
import shutil
from pathlib import Path

import pytest
from own_course import backed_up, edit_cell, release, sources

from hookschool.harness import read_tree
from hookschool.workspace import Workspace, check, lay_out, save_cell, standings
from hookschool.workspace.progress import fingerprint
from support import COURSE, hookschool

SAVE = "%%save guard/hook.sh"
FIRST = (
    {"hook.sh": "old hook\n", "helper.py": "old helper\n", "gone.txt": "gone\n"},
    ["# Old title", "import old", "# Old prose", 'task("guard")', SAVE, "try_it(1)", "# The end"],
)
SECOND = (
    {"hook.sh": "#!new hook\n", "helper.py": "new helper\n", "new/data.txt": "data\n"},
    ["# New title", "import new", "# More", "# Prose", 'task("guard")', "# Why", SAVE, "# The end"],
)
NOTEBOOK, FOLDER = "01_one/01_one.ipynb", "01_one/guard"


@pytest.fixture
def here(tmp_path):
    first = release(tmp_path / "course", *FIRST, other={"a.csv": "old a", "b.csv": "old b"})
    return lay_out(tmp_path / "work", first)[0]


def second(here, **options):
    return release(here.course.root, *SECOND, other={"a.csv": "a", "b.csv": "b"}, **options)


def texts(folder):
    return {name: file.text for name, file in read_tree(folder).items()}


def contents(root):
    """Everything that the learner sees."""
    return {n: file for n, file in read_tree(root).items() if not n.startswith(".hookschool/")}


def do_some_work(here):
    notebook = here.root / NOTEBOOK
    edit_cell(notebook, "# Old title", "# My first note", below=True)
    edit_cell(notebook, SAVE, f"{SAVE}\nmy hook")
    edit_cell(notebook, "try_it", "try_it(2)")
    edit_cell(notebook, "# The end", "# My last note", below=True)
    save_cell(here, here.root / FOLDER / "hook.sh", "my hook")
    (here.root / "01_one/b.csv").write_text("my b")


CARRIED_OVER = [
    *("# New title", "import new", "# My first note", "# More", "# Prose", 'task("guard")'),
    *("# Why", f"{SAVE}\nmy hook", "try_it(2)", "# The end", "# My last note"),
]


def test_an_untouched_workspace_becomes_a_new_one(here, tmp_path):
    course = second(here)
    waiting = Workspace.find(here.root)
    assert set(standings(waiting).values()) == {"not_started"}
    update = lay_out(here.root, course)[1]
    assert contents(here.root) == contents(lay_out(tmp_path / "new", course)[0].root)
    assert {update.actions[NOTEBOOK], update.actions[FOLDER]} == {"updated"}
    assert texts(update.backup / FOLDER) == FIRST[0]


def test_a_log_beside_a_starter_is_not_work_and_is_not_removed(here):
    (here.root / FOLDER / "debug.log").write_text("log")
    here = lay_out(here.root, second(here))[0]
    assert texts(here.root / FOLDER) == {**SECOND[0], "debug.log": "log"}
    assert set(standings(here).values()) == {"not_started"}


def test_cells_and_answers_are_carried_over_once(here):
    do_some_work(here)
    before = (here.root / NOTEBOOK).read_text()
    course = second(here)
    update = lay_out(here.root, course)[1]
    assert sources(here.root / NOTEBOOK) == CARRIED_OVER
    assert texts(here.root / FOLDER) == {**FIRST[0], **SECOND[0], "hook.sh": "my hook\n"}
    assert [(here.root / f"01_one/{n}.csv").read_text() for n in "ab"] == ["a", "my b"]
    assert (update.actions[NOTEBOOK], update.actions[FOLDER]) == ("carried_over", "answer_kept")
    assert before in backed_up(here)

    written = {path: path.stat().st_mtime_ns for path in here.root.rglob("*")}
    again = lay_out(here.root, course)[1]
    assert (again.added, again.actions, again.backup) == (0, {}, None)
    assert {path: path.stat().st_mtime_ns for path in here.root.rglob("*")} == written


def test_a_stale_tab_undoes_nothing_and_is_upgraded_in_its_turn(here):
    stale = (here.root / NOTEBOOK).read_bytes()
    here = lay_out(here.root, second(here))[0]
    (here.root / NOTEBOOK).write_bytes(stale)
    assert not save_cell(here, here.root / FOLDER / "hook.sh", "old hook").is_saved
    assert texts(here.root / FOLDER) == SECOND[0]
    do_some_work(here)
    lay_out(here.root, here.course)
    assert sources(here.root / NOTEBOOK) == CARRIED_OVER


def test_an_answer_may_be_just_what_an_earlier_starter_held(here):
    here = lay_out(here.root, second(here))[0]
    (here.root / FOLDER / "helper.py").write_text("old helper\n")
    lay_out(here.root, here.course)
    assert texts(here.root / FOLDER)["helper.py"] == "old helper\n"
    assert set(standings(here).values()) == {"unchecked"}


def test_an_answer_that_passed_keeps_the_files_that_it_is_made_of(here):
    (here.root / FOLDER / "gone.txt").unlink()
    (here.root / FOLDER / "helper.py").unlink()
    here.remember("progress", "guard", f"passed {fingerprint(read_tree(here.root / FOLDER))}")
    lay_out(here.root, second(here))
    assert texts(here.root / FOLDER) == {"hook.sh": "old hook\n", "new/data.txt": "data\n"}


def test_work_in_a_file_that_the_starter_dropped_keeps_the_old_files_around_it(here):
    (here.root / FOLDER / "gone.txt").write_text("mine")
    assert lay_out(here.root, second(here))[1].actions[FOLDER] == "answer_kept"
    assert texts(here.root / FOLDER) == {**FIRST[0], "gone.txt": "mine"}


def test_an_answer_follows_its_exercise_to_another_lesson(here):
    do_some_work(here)
    shutil.copytree(here.root / "01_one", here.root / "01_one_copy")
    lay_out(here.root, second(here, lesson="02_two"))
    for lesson in ("02_two", "01_one_copy"):
        assert texts(here.root / lesson / "guard")["hook.sh"] == "my hook\n"


def test_an_unreadable_notebook_is_backed_up_and_replaced(here):
    (here.root / NOTEBOOK).write_text("<<<<<<< my merge")
    assert lay_out(here.root, here.course)[1].actions == {NOTEBOOK: "mended"}
    assert SAVE + "\nold hook" in sources(here.root / NOTEBOOK)
    assert backed_up(here) == ["<<<<<<< my merge"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("has_work", [False, True])
def test_an_upgrade_killed_at_any_write_ends_the_same(here, tmp_path, monkeypatch, has_work):
    if has_work:
        do_some_work(here)
    course = second(here)
    whole = lay_out(shutil.copytree(here.root, tmp_path / "whole"), course)[0]
    replace = Path.replace
    for allowed in itertools.count():
        copy = shutil.copytree(here.root, tmp_path / f"killed at {allowed}")
        writes = iter(range(allowed))

        def replace_or_die(path, target, writes=writes):
            if next(writes, None) is None:
                raise Killed
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", replace_or_die)
            try:
                lay_out(copy, course)
                break
            except Killed:
                pass
        assert standings(Workspace(copy, course)) == standings(whole)
        lay_out(copy, course)
        assert contents(copy) == contents(whole.root)
    assert allowed > 5


def test_init_that_runs_out_of_room_says_so_and_leaves_whole_files(tmp_path, workspace):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    stopped = hookschool("init", tmp_path / "full", preexec_fn=little_room)
    assert (stopped.returncode, stopped.stdout) == (2, "")
    assert "is not ready" in stopped.stderr
    assert contents(tmp_path / "full").items() <= contents(workspace.root).items()
    lay_out(tmp_path / "full", COURSE)
    assert contents(tmp_path / "full") == contents(workspace.root)


def test_checking_an_old_starter_finds_it_not_started(tmp_path):
    entry = COURSE.find("no_push")
    course = release(tmp_path / "course", entry.starter, ["# One"], exercise="no_push")
    here = lay_out(tmp_path / "work", course)[0]
    release(course.root, {**entry.starter, "new.txt": "new"}, ["# One"], exercise="no_push")
    here = Workspace.find(here.root)
    assert [report.status for report in check(here, here.course.entries)] == ["not_started"]
