"""What the server does for the Lab extension, where that needs no browser."""

import pytest
from own_course import release

from hookschool.cli.lab_server import Screen, sync
from hookschool.harness import MAX_FILE_BYTES
from hookschool.workspace import lay_out

NOTEBOOK = "work/01_one/01_one.ipynb"


@pytest.fixture
def lesson(tmp_path):
    course = release(tmp_path / "course", {"hook.sh": "starter\n"}, ["%%save guard/hook.sh"])
    return lay_out(tmp_path / "work", course)[0].root / "01_one"


@pytest.fixture
def save(lesson, tmp_path):
    def save(target, text="mine", document=NOTEBOOK):
        view = {"document": document, "target": target, "text": text, "save": True}
        return sync(tmp_path, Screen(views=[view]))["views"][0]

    return save


def test_only_a_workspaces_own_notebooks_have_views(save, tmp_path):
    assert save("a.txt", document="other.ipynb") is None
    assert save("a.txt", document="work/.hookschool/backups/old/01_one/01_one.ipynb") is None
    assert not list(tmp_path.rglob("a.txt"))


def test_a_file_that_a_cell_cannot_show_is_refused_with_the_cause(save, lesson, tmp_path):
    (lesson / "big.txt").write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    assert "over 2 MB" in save("big.txt")["error"]
    assert "is not one" in save("guard")["error"]
    assert "is not one" in save("../../outside.txt")["error"]
    assert not (tmp_path / "outside.txt").exists()


def test_a_new_cell_makes_its_file_and_an_empty_one_shows_it(save, lesson):
    assert save("guard/new.txt")["changed"] == "neither"
    assert (lesson / "guard/new.txt").read_text() == "mine\n"
    assert save("guard/new.txt", text="") == {"changed": "file", "fileText": "mine"}
