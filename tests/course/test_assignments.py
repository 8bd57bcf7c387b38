"""An assignment's file, its handout and the workspace that a student gets from it."""

import json
import shutil

import nbformat
import pytest
from homework_class import Setter, run, unzipped, with_manifest

from classes import zipped
from hookschool.course import CourseError, load_assignment
from hookschool.grading import Report, Verdict
from hookschool.workspace import Workspace, WorkspaceError, standings, unsaved_cells
from support import COURSE, edit_file


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return Setter(tmp_path)


@pytest.fixture
def handout(teacher, tmp_path):
    run("release", teacher.file, "--out", "hw2.zip")
    return tmp_path / "hw2.zip"


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "word =",
            "wort =",
            ":7: The course has no exercise or family `wort`. Did you mean `word`",
        ),
        ("word =", "mend_it =", "To borrow the built-in one, add it to `families`"),
        ("word =", "too_late =", "To borrow the built-in one, add it to `exercises`"),
        ("= 8", "= -1", ":7: `word` has negative points"),
        ("= 8", '= "8"', "have to be a number"),
        ("= 8", "= nan", "at most 10000"),
        ("2\nword = 8", "0", "No exercise is worth any points"),
        ("0.2", "20", ":3: `late_penalty` has to be a number from 0 to 1"),
        ("late_penalty", "late", "There is no key `late`"),
        ("word = 8", "id = 8", "has to come above"),
        ("[exercises]\none = 2\nword = 8", "", "sets no exercise"),
        ('= "course"', '= "gone"', ":2: .*gone has no course.toml"),
        ("title", "format = 2\ntitle", "newer hookschool"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(teacher, old, new, says):
    edit_file(teacher.file, old, new)
    with pytest.raises(CourseError, match=says):
        load_assignment(teacher.file)


def test_variants_follow_the_id_of_the_assignment_and_of_the_student(teacher):
    word = teacher.word_of("ada")
    assert word == "w937439788"  # or a release would change every student's task
    assert teacher.word_of("bob") != word
    edit_file(teacher.file, "word = 8", "word = 5")
    edit_file(teacher.file, 'title = "Homework 2"', 'title = "Two"\nid = " HOMEWORK 2"')
    assert teacher.word_of("ada") == word
    edit_file(teacher.file, " HOMEWORK 2", "homework 2, spring")
    assert teacher.word_of("ada") != word


def test_a_handout_holds_only_what_the_shown_criteria_need(handout):
    assert sorted(unzipped(handout.read_bytes())) == [
        "graders/01_letters/one.py",
        "graders/families/word.py",
        "graders/spelling.py",
        "graders/stem.txt",
        "hookschool-handout.json",
        "lessons/01_letters/one/letters.txt",
    ]


def test_a_handout_that_would_not_open_is_not_written(teacher, tmp_path):
    edit_file(teacher.course / "graders/spelling.py", '"stem.txt"', '"stem" + ".txt"')
    with pytest.raises(CourseError, match="would not open"):
        run("release", teacher.file, "--out", "hw2.zip")
    assert not (tmp_path / "hw2.zip").exists()


def test_a_homework_without_hidden_criteria_does_not_speak_of_them(tmp_path):
    file = tmp_path / "plain.toml"
    file.write_text('title = "Plain"\n[exercises]\nno_push = 3\n')
    run("init", tmp_path / "work", "--assignment", file, "--student", "ada")
    text = (tmp_path / "work/homework/homework.ipynb").read_text()
    assert "| `no_push` | 3 |" in text
    assert "hidden" not in text


def test_a_student_needs_nothing_but_the_handout_and_that_only_once(teacher, handout, tmp_path):
    word = teacher.word_of("ada")
    shutil.rmtree(teacher.course)
    run("init", "--assignment", handout, "--student", " ADA\u200b ")
    handout.unlink()
    work = tmp_path / "homework-2-work"
    notebook = nbformat.read(work / "homework/homework.ipynb", as_version=4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "| `word` | 8 | 2 |" in text
    assert "%%save word/word.py\n?" in text
    assert "solution" not in text

    (work / "homework/word/word.py").write_text(word)
    assert "(0 files added)" in run("init", work)
    assert "word: passed" in run("check", "word", "--workspace", work)
    assert "solution" not in run("hint", "word", "--workspace", work)
    with pytest.raises(WorkspaceError, match="offers no solutions"):
        run("solution", "word", "--workspace", work)
    receipt = run("submit", "--out", "ada.zip", "--workspace", work)
    assert "Score: 6 of 8 points for Homework 2, as `ada`." in receipt
    assert "leaves out the hidden criteria of `word`" in receipt
    assert "worth 2 more, for 10 in all" in receipt
    assert "Not started: `one`" in receipt
    run("reset", "word", "--workspace", work)
    assert (work / "homework/word/word.py").read_text() == "?"


def test_a_workspace_belongs_to_one_student_and_one_assignment(teacher, handout, workspace):
    run("init", "w", "--assignment", handout, "--student", "ada")
    run("init", "w", "--assignment", handout)
    for words, says in [
        (("w", "--assignment", handout, "--student", "bob"), "for the student `ada`"),
        (("w", "--course", teacher.course), "for the student `ada`"),
        ((workspace.root, "--assignment", handout, "--student", "ada"), "lessons of a course"),
        (("new", "--assignment", handout), "Add --student"),
        (("new", "--assignment", handout, "--student", " "), "1 to 100 characters"),
        (("new", "--student", "ada"), "needs --assignment"),
        (("new", "--assignment", handout, "--student", "ada", "--solved"), "instructor's .toml"),
    ]:
        with pytest.raises(WorkspaceError, match=says):
            run("init", *words)


def test_a_workspace_that_was_sent_on_brings_no_code(handout, tmp_path):
    run("init", "w", "--assignment", handout, "--student", "ada")
    marker = tmp_path / "w/.hookschool/workspace.json"
    about = json.loads(marker.read_text())
    shutil.move(about["assignment_path"], tmp_path / "w/own")
    with pytest.raises(WorkspaceError, match="no longer in"):
        Workspace.find(tmp_path / "w")
    marker.write_text(json.dumps(about | {"assignment_path": "own"}))
    with pytest.raises(WorkspaceError, match="inside the workspace"):
        Workspace.find(tmp_path / "w")


def test_a_variant_never_changes_under_a_student_unnoticed(teacher, tmp_path):
    run("init", "w", "--assignment", teacher.file, "--student", "ada", "--solved")
    assert "2 of 2 passed" in run("check", "--workspace", "w")
    (teacher.course / "graders/stem.txt").write_text("v")
    with pytest.raises(WorkspaceError, match="`word`: The variant for `ada` now comes out"):
        run("check", "--workspace", "w")
    run("init", "w", "--assignment", teacher.file)
    assert "1 of 2 passed" in run("check", "--workspace", "w", exit_code=1)


def without(data, name):
    return zipped({key: value for key, value in unzipped(data).items() if key != name})


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda data: data[:-40], "is damaged: it is not a whole zip"),
        (lambda data: data[:70] + b"xxxx" + data[74:], "is damaged: `hookschool-handout.json`"),
        (lambda data: without(data, "graders/spelling.py"), "it lacks graders/spelling.py"),
        (lambda data: without(data, "hookschool-handout.json"), "is not a handout"),
        (lambda data: with_manifest(data, tasks=[{}]), "cannot be read"),
        (lambda data: with_manifest(data, format=99), "A newer hookschool"),
        (lambda data: zipped(unzipped(data) | {"../x": b""}), "leads out of its folder"),
        (lambda data: zipped(unzipped(data) | {"graders/stem.txt": b"v"}), "does not build `word`"),
    ],
)
def test_a_damaged_handout_is_refused_with_the_cause(handout, tmp_path, spoil, says):
    handout.write_bytes(spoil(handout.read_bytes()))
    with pytest.raises(CourseError, match=says):
        run("init", "w", "--assignment", handout, "--student", "ada")
    assert not (tmp_path / "w").exists()


def test_built_in_work_goes_by_name_and_an_unpacked_handout_opens(teacher, tmp_path):
    points = "".join(f"{each.id} = 1\n" for each in (*COURSE.entries, *COURSE.families))
    teacher.file.write_text(f'title = "B"\n[exercises]\n{points}')
    run("release", teacher.file, "--out", "b.zip")
    assert list(unzipped((tmp_path / "b.zip").read_bytes())) == ["hookschool-handout.json"]
    shutil.unpack_archive("b.zip", "unpacked")
    run("init", "w", "--assignment", "unpacked", "--student", "ada")
    here = Workspace.find(tmp_path / "w")
    assert here.course.made_for == load_assignment(teacher.file).homework("ada").made_for
    assert set(standings(here).values()) == {"not_started"}
    assert not unsaved_cells(here)


@pytest.mark.parametrize(
    ("shown", "hidden", "score"),
    [
        ("job", "job", 1),
        ("job", "JOB", 0.75),
        ("JOB", "job", 0.25),
        ("job KEPT", "job", 0.5),  # blocking everything does not earn the hidden part
        ("JOB", "kept", 0),  # nor does doing nothing
        ("job", "KEPT", 0.875),
    ],
)
def test_the_score_with_hidden_criteria(shown, hidden, score):
    """Capitals fail, and `kept` is a control."""
    criteria = tuple(
        Verdict(word, word.islower(), control=word.lower() == "kept", hidden=is_hidden)
        for words, is_hidden in ((shown, False), (hidden, True))
        for word in words.split()
    )
    assert Report("a", "A", "failed", criteria, hidden_worth=0.25).score == score
