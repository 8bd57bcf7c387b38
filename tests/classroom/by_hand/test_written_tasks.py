"""A task that a person marks, from the assignment's file to the zip that is handed in."""

import json

import pytest
from homework_class import ASSIGNMENT, BY_HAND, run, unzipped

from hookschool.classroom.gradescope import container
from hookschool.course import CourseError, UnknownName, load_assignment
from hookschool.harness import File, write_tree
from hookschool.workspace import Workspace, save_cell

ANSWER = "homework/limits/answer.md"


def opened(setter):
    handout, folder = setter.folder / "hw2.zip", setter.folder / "ada"
    run("release", setter.file, "--out", handout)
    run("init", folder, "--assignment", handout, "--student", "ada")
    return folder


def test_a_student_gets_the_task_and_hands_in_the_text(setter):
    folder = opened(setter)
    cells = json.loads((folder / "homework/homework.ipynb").read_text())["cells"]
    notebook = "\n".join("".join(cell["source"]) for cell in cells)
    assert "It is worth 13 points." in notebook
    assert "What gets past your guard?" in notebook
    assert "- names a way round (2 points)" in notebook
    assert "%%save limits/answer.md\nReplace this line" in notebook
    with pytest.raises(UnknownName, match="A person marks limits"):
        Workspace.find(folder).course.find("limits")

    submit = ("submit", "--workspace", folder, "--out", setter.folder / "ada.zip")
    assert "This submission is empty" in run(*submit)
    (folder / ANSWER).write_text("A symbolic link does.\n")
    (folder / "homework/limits/sketch.txt").write_text("->")
    said = " ".join(run(*submit).split())
    assert "limits: 4 words, for a person to mark" in said
    assert "Score: 0 of 8 points" in said
    assert "for up to 3 more. That makes 13." in said
    assert "The marker sees only `answer.md`, and not `sketch.txt`" in said
    assert "Not started: `one`, `word`." in said
    assert unzipped((setter.folder / "ada.zip").read_bytes())[ANSWER] == b"A symbolic link does.\n"

    setter.file.write_text(ASSIGNMENT + BY_HAND.replace("What gets", "Say what gets"))
    assert (opened(setter) / ANSWER).read_text() == "A symbolic link does.\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("by_hand.limits", 'by_hand."../up"', "names a folder"),
        ("by_hand.limits", "by_hand.one", "has a column `one` already"),
        ("by_hand.limits", "by_hand.score", "has a column `score` already"),
        ("by_hand.limits", "by_hand", r"Write `\[by_hand.NAME\]`"),
        ("rubric =", "rubrik =", "Did you mean `rubric`"),
        ("= 2,", '= "2",', "a table of points above 0"),
        ("= 2,", "= nan,", "a table of points above 0"),
        ("What gets past your guard?", " ", "not empty"),
    ],
)
def test_a_broken_task_is_refused(setter, old, new, message):
    setter.file.write_text(ASSIGNMENT + BY_HAND.replace(old, new))
    with pytest.raises(CourseError, match=message):
        load_assignment(setter.file)


def test_gradescope_shows_the_text_and_leaves_the_points_to_a_person(setter, monkeypatch):
    said = " ".join(run("gradescope", setter.folder / "a.zip", "--assignment", setter.file).split())
    assert "worth 10 points" in said
    assert "add a question `limits` of 3 points" in said

    root = setter.folder / "autograder"
    zips = {"source": (setter.folder / "a.zip").read_bytes()}
    zips["submission"] = setter.work("ada", text="A <b>link</b> does.")
    for place, data in zips.items():
        write_tree(root / place, {name: File(each) for name, each in unzipped(data).items()})
    monkeypatch.setattr(container, "OWN_COURSE", setter.course)
    results = container.results_for(root)
    (test,) = (test for test in results["tests"] if test["name"].startswith("limits"))
    assert results["score"] == 10
    assert test["output"].endswith("A <b>link</b> does.")
    assert (test["output_format"], "score" in test) == ("text", False)


def test_the_cell_saves_the_text_and_never_undoes_an_edit_of_the_file(setter):
    workspace = Workspace.find(opened(setter))
    path = workspace.root / ANSWER
    starter = path.read_text()
    save_cell(workspace, path, "From the cell.")
    assert path.read_text() == "From the cell.\n"
    path.write_text("From an editor.\n")
    for stale in (starter, "From the cell."):
        save_cell(workspace, path, stale)
        assert path.read_text() == "From an editor.\n"
