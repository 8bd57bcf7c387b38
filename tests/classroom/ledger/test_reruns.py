"""Grading again into the same folder: the results stay one whole, and nothing is lost."""

import json
import zipfile
from pathlib import Path

import pytest
from quiz_class import Instructor, answer

from classes import NO_PUSH, grade_class, submission, table, zipped
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.ledger import results_folder
from hookschool.classroom.ledger.stored import Ledger
from hookschool.harness import File, write_tree

ROSTER = """\
Student,ID,Section,Quiz (8)
Points Possible,,,8
"Lovelace, Ada",1,A,
"Ng, Bo",2,A,
"Late, Cy",3,A,
"""
ADA = {"lovelaceada_1_11_s.zip": answer("abcd", "a")}
BO = {"ngbo_2_12_s.zip": answer("ab", "abc")}
CY = {"latecy_LATE_3_13_s.zip": answer("a", "ab")}


@pytest.fixture
def teacher(tmp_path):
    return Instructor(tmp_path)


def copies(teacher):
    return [table(path) for path in teacher.out.glob("earlier/*/grades.csv")]


def test_a_late_arrival_alone_gives_the_same_results_as_the_whole_class(teacher, tmp_path):
    others = ADA | BO | {"guest_9_14_s.zip": answer("abc"), "odd_8_15_s.pdf": b"%PDF"}
    teacher.grade(others, roster=ROSTER)
    assert "kept from earlier runs: 4." in teacher.grade(CY, roster=ROSTER)
    at_once = Instructor(tmp_path / "at once")
    at_once.grade(others | CY, roster=ROSTER)
    assert teacher.files() == at_once.files()
    assert (teacher.cells("Quiz (8)"), copies(teacher)) == (["8", "4", "2"], [])


def test_a_withdrawn_students_page_and_an_old_upload_go(teacher):
    teacher.grade(ADA | BO, roster=ROSTER)
    (teacher.out / "feedback/mine.html").write_text("mine")
    said = teacher.grade(ADA, roster=ROSTER.replace('"Ng, Bo",2,A,\n', ""))
    assert (teacher.scores(), "2 ngbo: In neither" in said) == ({"1": "1", "3": "missing"}, True)
    assert "feedback/2.html" not in teacher.files()
    assert [row["score"] for row in copies(teacher)[0] if row["id"] == "2"] == ["0.5"]
    teacher.grade(ADA)
    left = {"class.html", "grades.csv", "feedback/1.html", "feedback/mine.html"}
    assert teacher.files().keys() == {*left, "canvas-feedback.zip"}


def test_a_browsers_copy_that_arrives_alone_is_the_same_student(teacher):
    teacher.grade({"Ada.zip": answer("a"), "hw.zip": answer("a", name="Cy")})
    teacher.grade({"Ada (1).zip": answer("ab"), "hw (1).zip": answer("abc", name="Di")})
    assert teacher.scores() == {"Ada": "0.5", "hw": "0.25", "hw (1)": "0.75"}


def test_a_run_does_not_undo_one_that_finished_meanwhile(teacher):
    slower = results_folder.ResultsFolder(teacher.out, [])
    teacher.grade(ADA)
    with pytest.raises(ClassroomError, match="Another `grade`"):
        slower.publish({}, Ledger(), Ledger())


def test_a_second_run_on_one_folder_names_the_first(teacher):
    running = results_folder.ResultsFolder(teacher.out, [])
    with running.alone(), pytest.raises(ClassroomError, match="Another `grade` is writing"):
        teacher.grade(ADA)
    teacher.grade(ADA)


def test_earlier_results_are_dropped_when_asked(teacher):
    teacher.grade(ADA | BO)
    teacher.grade(ADA, "--forget-earlier")
    assert (teacher.scores(), "feedback/2.html" in teacher.files()) == ({"1": "1"}, False)


def test_a_change_of_exercises_loses_no_mark(teacher):
    teacher.grade(ADA | BO)
    before = teacher.files()
    with pytest.raises(ClassroomError, match="other exercises for lovelaceada and 1 more"):
        teacher.grade(CY, only=["one", "two"])
    assert teacher.files() == before

    teacher.grade(ADA | BO, only=["two"])
    assert (teacher.scores(), len(copies(teacher))) == ({"1": "0.25", "2": "0.75"}, 1)
    teacher.grade(CY, only=["one", "two"])
    assert teacher.scores() == {"1": "1.25", "2": "1.25", "3": "0.75"}
    teacher.grade(CY, only=["one"])
    assert (teacher.scores()["2"], "Score: 0.5 of 1" in teacher.page(2)) == ("0.5", True)

    teacher.grade({"ngbo_2_20_s.zip": answer("abc")}, only=["one"])
    with pytest.raises(ClassroomError, match="for ngbo,"):  # his `two` was another upload's
        teacher.grade(CY, only=["two"])


def test_an_error_is_no_zero_is_not_recalled_and_costs_no_earlier_grade(teacher):
    teacher.grade(BO, roster=ROSTER)
    (teacher.course / "outage").touch()
    second = ADA | {"ngbo_2_20_s.zip": answer("abc")}
    for _ in range(2):
        said = teacher.grade(second, roster=ROSTER, exit_code=1)
        assert teacher.scores() == {"1": "error", "2": "0.5", "3": "missing"}
        assert (teacher.rows()["1"]["one"], teacher.cells("Quiz (8)")) == ("", ["", "4", ""])
        assert "the earlier one stands" in said
        assert "the earlier one stands" in teacher.page(2)
    (teacher.course / "outage").unlink()
    assert "run this time: 2." in teacher.grade(second, roster=ROSTER)
    assert (teacher.cells("Quiz (8)"), teacher.rows()["2"]["reason"]) == (["8", "6", ""], "")


def test_a_damaged_or_an_older_upload_does_not_displace_a_grade(teacher):
    teacher.grade({"ngbo_2_20_s.zip": answer("abc")})
    assert "had a later upload" in teacher.grade(BO)
    assert teacher.scores() == {"2": "0.75"}
    teacher.grade({"ngbo_2_21_s.zip": answer("abcd")[:-60]})
    assert (teacher.scores(), "cut off" in teacher.rows()["2"]["reason"]) == ({"2": "0.75"}, True)


@pytest.mark.parametrize("writes", range(9))
def test_a_run_that_is_killed_while_it_writes_is_mended_by_the_next(writes, teacher, monkeypatch):
    teacher.grade(ADA, roster=ROSTER)
    write, done = results_folder.write_whole, []

    def write_until_killed(path, data):
        if path.parent.name != "store":
            if len(done) == writes:
                raise InterruptedError
            done.append(path)
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(results_folder, "write_whole", write_until_killed)
        with pytest.raises(InterruptedError):
            teacher.grade({"lovelaceada_1_30_s.zip": answer("abc")} | BO, roster=ROSTER)
    teacher.grade(BO | CY, roster=ROSTER)
    score = "1" if writes < 2 else "0.75"  # the first write is the copy, and the second the ledger
    assert teacher.scores() == {"1": score, "2": "0.5", "3": "0.25"}
    assert f"Score: {score} of 1" in teacher.page(1)


@pytest.mark.parametrize("name", ["grades.csv", "canvas-upload.csv"])
def test_a_roster_among_the_results_is_never_replaced(name, teacher):
    teacher.grade(ADA, roster=ROSTER)
    teacher.roster = teacher.out / name
    with pytest.raises(ClassroomError, match="is an input"):
        teacher.grade(ADA, roster=ROSTER)
    assert teacher.roster.read_text() == ROSTER


@pytest.mark.parametrize("name", ["grades.csv", "class.html", "feedback/1.html"])
@pytest.mark.parametrize("words", ["was not written by", "has been edited"])
def test_a_file_that_grade_did_not_write_is_never_replaced(name, words, teacher):
    if words == "has been edited":
        teacher.grade(ADA)
    write_tree(teacher.out, {name: File(b"mine")})
    before = teacher.files()
    with pytest.raises(ClassroomError, match=words):
        teacher.grade(ADA | BO)
    assert teacher.files() == before


def test_a_ledger_that_cannot_be_used_is_refused_and_a_lost_one_is_rebuilt(teacher):
    teacher.grade(ADA | BO, roster=ROSTER)
    ledger = teacher.out / ".grading/ledger.json"
    stored = json.loads(ledger.read_bytes())
    assert stored["format"] == 2
    for change, words in [
        ({"format": 99}, "newer hookschool"),
        ({"works": [1]}, "damaged"),
        ({"course": "poetry"}, "for the course `poetry`"),
    ]:
        ledger.write_text(json.dumps(stored | change))
        with pytest.raises(ClassroomError, match=words):
            teacher.grade(CY)
    ledger.unlink()
    teacher.grade(CY, roster=ROSTER.replace("2,A,", "2,A,4.00"))
    assert teacher.cells("Quiz (8)") == ["8", "4", "2"]


def test_results_of_the_first_release_carry_over(tmp_path):
    out = tmp_path / "out"
    with zipfile.ZipFile(Path(__file__).with_name("results-0.1.0.zip")) as made_by_it:
        made_by_it.extractall(out)
    page, sheet = (out / "feedback/13.html").read_bytes(), tmp_path / "sheet.csv"
    sheet.write_bytes((out / "moodle-upload.csv").read_bytes())
    download = {
        f"{who}_assignsubmission_file_s.zip": submission(NO_PUSH.starter)
        for who in ("Abe Late_15", "Ada Lovelace_11")
    }
    (tmp_path / "late.zip").write_bytes(zipped(download))
    for _ in range(2):
        rows, _ = grade_class(tmp_path / "late.zip", out, "--roster", sheet, "--no-sandbox")
        scores = {id: row["score"] or row["status"] for id, row in rows.items()}
        assert scores == {"11": "0", "13": "0.67", "14": "unreadable", "15": "0"}
        assert (out / "feedback/13.html").read_bytes() == page
        upload = table(out / "moodle-upload.csv")
        assert [row["Grade"] for row in upload] == ["0", "66.67", "0"]
        assert upload[0]["Feedback comments"] == "0 of 1 exercises passed."
    (copy,) = out.glob("earlier/*/moodle-upload.csv")
    assert copy.read_bytes() == sheet.read_bytes()


@pytest.mark.parametrize(
    ("changed", "graded_again"),
    [
        ("graders/01_letters/one.py", 1),
        ("graders/_shared.py", 1),
        ("lessons/01_letters/one/letters.txt", 1),
        ("graders/01_letters/two.py", 0),
    ],
)
def test_a_mark_is_recalled_until_its_grader_or_starter_changes(changed, graded_again, teacher):
    teacher.grade(ADA)
    with (teacher.course / changed).open("a") as file:
        file.write("\n# more\n")
    assert f"run this time: {graded_again}." in teacher.grade(ADA)


def test_a_ledger_of_format_1_carries_over(teacher):
    with zipfile.ZipFile(Path(__file__).with_name("results-0.2.0.zip")) as made_by_it:
        made_by_it.extractall(teacher.out)
    teacher.grade(BO)
    assert teacher.scores() == {"1": "0.75", "2": "0.5"}
    assert "There is no d." in teacher.page(1)
    with zipfile.ZipFile(teacher.out / "canvas-feedback.zip") as feedback:
        assert "x_1_10_feedback.zip" in feedback.namelist()
