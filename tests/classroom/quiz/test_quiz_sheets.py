"""Sheets in a class. These graders make no runs, so all but one test get the supplied answer."""

import re
import shutil

import pytest
from homework_class import ASSIGNMENT, QUIZ, Setter, key_of, run, unzipped
from markers import give

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.quiz import setting
from hookschool.classroom.student.packing import pack
from hookschool.course import CourseError, load_assignment
from hookschool.harness import HarnessError, overlay
from support import edit_file

ADA, ADA_AGAIN, BODHI = "ada_101_5001_s.zip", "ada_101_5009_s.zip", "bodhi_102_5002_s.zip"
ROSTER = """\
Student,ID,SIS Login ID,Section,Homework 2 (7)
Points Possible,,,,15
"Lovelace, Ada",101,alove,A,
"Ngata, <b>Bodhi</b>",102,bngata,A,
"""
STUDIES = {}


@pytest.fixture
def setter(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    real = setting.QuizSetter._supplied

    def studied_once(self, runner):
        if not STUDIES:
            STUDIES["supplied"] = real(self, runner)
        return STUDIES["supplied"]

    monkeypatch.setattr(setting.QuizSetter, "_supplied", studied_once)
    setter = Setter(tmp_path)
    setter.file.write_text(ASSIGNMENT + QUIZ)
    return setter


def sheets_of(setter):
    return (setter.out / "quiz/sheets.html").read_text(encoding="utf-8")


def test_letters_are_scored_and_lateness_leaves_them_alone(setter):
    download = {"ada_LATE_101_5001_s.zip": setter.work("alove")}
    setter.grade(download, roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["", ""]
    letters = key_of(setter.out)["101"]

    give(setter.out, "kim", "101", *letters[:4].lower(), "-")
    setter.grade(download, roster=ROSTER)

    assert setter.cells("Homework 2 (7)") == ["12", ""]  # 80% of 10, and 4 of 5


def test_a_student_who_handed_nothing_in_sits_the_quiz_too(setter):
    download = {ADA: setter.work("alove")}
    setter.grade(download, roster=ROSTER)
    assert "&lt;b&gt;Bodhi" in sheets_of(setter)
    assert "This code is supplied" in sheets_of(setter)

    give(setter.out, "kim", "102", *key_of(setter.out)["102"])
    setter.grade(download, roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["", "5"]

    setter.grade({**download, BODHI: setter.work("bngata")}, "--renew-sheets", roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["", "15"]


def test_missing_work_gets_no_zero_until_its_quiz_is_marked(setter):
    download = {ADA: setter.work("alove")}
    setter.grade(download, roster=ROSTER)
    give(setter.out, "kim", "101", *key_of(setter.out)["101"])

    assert "Next: hookschool mark" in setter.grade(download, "--zero-missing", roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["15", ""]

    give(setter.out, "kim", "102", *"-----")
    assert "Next:" not in setter.grade(download, "--zero-missing", roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["15", "0"]


def test_the_test_student_of_canvas_counts_only_with_an_upload(setter):
    download, roster = {ADA: setter.work("alove")}, ROSTER + '"Student, Test",999,0a1b,A,\n'
    assert "Student, Test" not in setter.grade(download, roster=roster)
    assert key_of(setter.out).keys() == {"101", "102"}

    setter.grade({**download, "studenttest_999_5003_s.zip": setter.work("me")}, roster=roster)
    assert key_of(setter.out).keys() == {"101", "102", "999"}


def test_sheets_outlast_reruns_a_lost_ledger_and_a_new_upload(setter):
    download = {ADA: setter.work("alove"), BODHI: setter.work("bngata")}
    setter.grade(download, roster=ROSTER)
    printed, key = sheets_of(setter), key_of(setter.out)
    assert len(set(re.findall(r"Sheet (\w{6})", printed))) == 2

    (setter.out / ".grading/ledger.json").unlink()
    setter.grade(download, roster=ROSTER)
    assert sheets_of(setter) == printed
    shutil.rmtree(setter.out)
    setter.grade(download, roster=ROSTER)
    assert sheets_of(setter) == printed

    replaced = {ADA_AGAIN: setter.work("alove", one="abc")}
    said = setter.grade(replaced, roster=ROSTER)
    assert "add --renew-sheets" in said
    assert (sheets_of(setter), key_of(setter.out)) == (printed, key)

    said = setter.grade(replaced, "--renew-sheets", roster=ROSTER)
    assert "print the new ones too: 101" in said
    before, after = (page.split("<article>")[1:] for page in (printed, sheets_of(setter)))
    assert [one == other for one, other in zip(before, after, strict=True)] == [False, True]


def test_a_roster_that_comes_later_changes_no_sheet(setter):
    download = {"alove.zip": setter.work("alove")}
    setter.grade(download)
    (letters,) = key_of(setter.out).values()
    give(setter.out, "kim", "alove", *letters)

    setter.grade(download, roster=ROSTER)

    assert setter.cells("Homework 2 (7)") == ["15", ""]


def test_each_member_of_a_group_has_their_own_sheet_and_mark(setter):
    groups = setter.folder / "groups.csv"
    groups.write_text("name,canvas_user_id,group_name\nAda,101,Team\nBodhi,102,Team\n")
    download, options = {"team_101_5001_s.zip": setter.work("alove")}, ("--groups", groups)
    setter.grade(download, *options, roster=ROSTER)

    give(setter.out, "kim", "101", *key_of(setter.out)["101"])
    give(setter.out, "kim", "101", *"-----", part=1)
    setter.grade(download, *options, roster=ROSTER)

    assert setter.cells("Homework 2 (7)") == ["15", "10"]
    (shared,) = unzipped((setter.out / "canvas-feedback.zip").read_bytes()).values()
    assert b"Question 1" not in unzipped(shared)["feedback.html"]


def test_a_real_answer_is_shown_as_text_once_its_runs_can_be_made(setter, monkeypatch):
    edit_file(setter.course / "course.toml", '"word", ', '"ban_commands"')
    setter.file.write_text(ASSIGNMENT.partition("one =")[0] + "ban_commands = 1" + QUIZ)
    run("release", setter.file, "--out", setter.folder / "h.zip")
    homework = load_assignment(setter.file).homework("alove")
    (entry,) = homework.entries
    script = entry.solved[".claude/hooks/rules.py"].text.replace("a person", "</samp><img src=x>")
    own = {".claude/hooks/rules.py": script + "# \x1b[2J\n", "diary.txt": "CANARY"}
    pack(homework, {entry: overlay(entry.solved, own)}, setter.folder / "a.zip")
    download = {ADA: (setter.folder / "a.zip").read_bytes()}

    def unwell(*_):
        raise HarnessError("The machine is unwell.")

    with monkeypatch.context() as broken:
        broken.setattr(setting.QuizSetter, "_studied", unwell)
        assert "The quiz's runs could not be made for 101" in setter.grade(download)
    setter.grade(download, "--renew-sheets")

    assert "This is your code" in sheets_of(setter)
    assert "&lt;/samp&gt;&lt;img src=x&gt;" in sheets_of(setter)
    for page in (setter.out / "quiz").iterdir():
        assert not re.search("<img|\x1b|CANARY", page.read_text(encoding="utf-8"))


def test_a_damaged_sheet_is_named(setter):
    download = {ADA: setter.work("alove")}
    setter.grade(download)
    (sheet,) = setter.out.glob(".grading/quiz/*/sheets/*.json")
    sheet.write_text("{")
    with pytest.raises(ClassroomError, match=f"{sheet.name} is damaged"):
        setter.grade(download)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[quiz]", "points"),
        ("[quiz]\npoints = 0", "above 0"),
        ('[quiz]\npoints = "4"', "without quotes"),
        ("[quiz]\npoint = 4", "points"),
        ("quiz = 4", r"\[quiz\]"),
    ],
)
def test_a_broken_quiz_is_refused(setter, text, message):
    setter.file.write_text(f"{ASSIGNMENT}{text}\n")
    with pytest.raises(CourseError, match=message):
        load_assignment(setter.file)
