"""A course's own hidden criteria apply to what it borrows from the built-in one."""

import pytest
from homework_class import Setter, run, unzipped

from hookschool.authoring import plan, prove
from hookschool.classroom.student.packing import pack
from hookschool.course import CourseError, load_assignment, load_course
from hookschool.harness import overlay, write_tree
from support import edit_file

HIDDEN = """\
{imports}
from hookschool.grading import Hidden

hidden = Hidden(worth=0.5)


@hidden.passes_when("it is signed")
def is_signed(attempt, *plan):
    assert attempt.text("signed"), "It is not."
"""


@pytest.fixture
def teacher(tmp_path):
    teacher = Setter(tmp_path)
    edit_file(teacher.course / "course.toml", '"word", ', '"word", "mend_it"')
    edit_file(teacher.course / "course.toml", '"01_letters"', '"01_letters", "02_logging"')
    edit_file(teacher.course / "lessons/01_letters/lesson.toml", '"two"', '"two", "no_push"')
    return teacher


def hide(teacher, folder, name):
    path = f"graders/{folder}/hidden/{name}.py"
    imports = "" if name == "no_push" else f"import {name}"  # only Python can be imported
    write_tree(teacher.course, overlay({}, {path: HIDDEN.format(imports=imports)}))
    teacher.file.write_text(f'title = "B"\ncourse = "course"\n[exercises]\n{name} = 4\n')
    return teacher.course / path


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("01_letters", "no_push"),
        ("03_blocking", "no_push"),
        ("02_logging", "log_bash"),
        ("families", "mend_it"),
    ],
)
def test_they_count_are_proved_and_stay_out_of_the_handout(teacher, tmp_path, folder, name):
    hide(teacher, folder, name)
    said = run("release", teacher.file, "--out", tmp_path / "b.zip")
    assert "4 points, 2 of them hidden" in said
    assert list(unzipped((tmp_path / "b.zip").read_bytes())) == ["hookschool-handout.json"]
    assert "the solution passes" in [p.claim for p in plan(load_course(teacher.course), [name])]


def test_grade_applies_them_and_notices_a_change(teacher, tmp_path):
    path = hide(teacher, "01_letters", "no_push")
    homework = load_assignment(teacher.file).homework("ada")
    pack(homework, {entry: entry.solved for entry in homework.entries}, tmp_path / "ada.zip")
    download = {"ada.zip": (tmp_path / "ada.zip").read_bytes()}
    teacher.grade(download)
    assert teacher.scores() == {"ada": "2"}
    edit_file(path, "assert attempt", "assert not attempt")
    teacher.grade(download)
    assert teacher.scores() == {"ada": "4"}


def test_a_fault_in_them_is_named_with_its_place(teacher):
    edit_file(hide(teacher, "families", "mend_it"), "0.5", "2")
    with pytest.raises(CourseError, match=r"hidden/mend_it\.py:4: .*`worth`"):
        load_assignment(teacher.file)


def test_course_check_finds_a_hidden_file_that_nothing_uses(own_course):
    write_tree(own_course, overlay({}, {"graders/families/hidden/mendit.py": ""}))
    (result,) = prove([p for p in plan(load_course(own_course)) if p.subject == "mine"])
    assert result.detail.startswith("Nothing uses graders/families/hidden/mendit.py.")
