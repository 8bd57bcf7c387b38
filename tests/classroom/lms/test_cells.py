"""A grade lands in the right cell, and what a person wrote there stays."""

import pytest
from quiz_class import Instructor, answer

from hookschool.classroom.intake.members import ClassroomError

CANVAS_WORK = {"lovelaceada_1_11_s.zip": answer("abcd"), "ngbo_2_12_s.zip": answer("ab")}
MOODLE_WORK = {
    "Ada Lovelace_1_assignsubmission_file/s.zip": answer("abcd"),
    "Bo Ng_2_assignsubmission_file/s.zip": answer("ab"),
}


@pytest.fixture
def teacher(tmp_path):
    return Instructor(tmp_path)


def canvas(columns):
    """Each column has the cells of Ada, Bo and Cy, and is out of 8."""
    people = ['"Lovelace, Ada",1,A', '"Ng, Bo",2,A', '"Roe, Cy",3,A']
    lines = [",".join(["Student,ID,Section", *columns]), "Points Possible,," + ",8" * len(columns)]
    lines += [",".join(cells) for cells in zip(people, *columns.values(), strict=True)]
    return "\n".join(lines)


def moodle(ada=",8,", bo=",8,", header="Grade,Maximum Grade,Feedback comments"):
    return (
        f"Identifier,Full name,{header}\n"
        f"Participant 1,Ada Lovelace,{ada}\nParticipant 2,Bo Ng,{bo}\n"
    )


BLANK = ["", "", ""]
TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade
Participant 1,Ada Lovelace,,Team Red,,8
Participant 2,Bo Ng,,Team Red,,8
Participant 7,Cy Roe,,R&D_2,,8
Participant 8,Di Oz,,Default group,,8
Participant 9,Ed Yu,,Team Blue,,8
"""
GERMAN = TEAMS.replace("Participant ", "Teilnehmer/in").replace(
    "Identifier,Full name,Status,Group,Grade,Maximum Grade", "ID,Name,Stand,Gruppe,Note,Bestwertung"
)


@pytest.mark.parametrize(("sheet", "column"), [(TEAMS, "Grade"), (GERMAN, "Note")])
def test_a_moodle_team_gets_its_grade_and_the_participant_with_its_number_does_not(
    sheet, column, teacher
):
    download = {
        "Team Red_7_assignsubmission_file/s.zip": answer("abcd"),
        "RD 2_9_assignsubmission_file/s.zip": answer("ab"),
        "Default group_assignsubmission_file/s.zip": answer("a"),
    }
    teacher.grade(download, "--column", column, roster=sheet)
    assert teacher.cells(column) == ["8", "8", "4", "2", ""]
    assert teacher.scores() == {"1": "1", "2": "1", "7": "0.5", "8": "0.25", "9": "missing"}
    assert "group&#39;s work" in teacher.page(2)


def test_a_team_that_the_worksheet_does_not_name_gets_a_row_of_its_own(teacher):
    said = teacher.grade({"Team Red_1_assignsubmission_file/s.zip": answer("a")}, roster=moodle())
    assert teacher.scores() == {"1": "missing", "2": "missing", "Team Red 1": "0.25"}
    assert (teacher.cells("Grade"), "needs a Group column" in said) == (["", ""], True)


@pytest.mark.parametrize("name", ["Participant", "Team Red-Ada Lovelace", "Lovelace Ada"])
def test_moodles_other_names_for_a_participant(name, teacher):
    download = {f"{name}_1_assignsubmission_file_/s.zip": answer("a")}
    teacher.grade(
        download | {"Team Blue_1_assignsubmission_file/s.zip": answer("ab")}, roster=TEAMS
    )
    assert teacher.cells("Grade") == ["2", "", "", "", "4"]


def test_a_canvas_group_shares_its_latest_upload(teacher, tmp_path):
    roster, groups = canvas({"Quiz (8)": BLANK}), tmp_path / "groups.csv"
    assert "add --groups" in teacher.grade({"teamred_1_11_s.zip": answer("a")}, roster=roster)
    assert teacher.cells("Quiz (8)") == ["2", "", ""]
    groups.write_text("name,canvas_user_id,user_id,group_name\nA,1,3,Red\nB,2,1,Red\nC,3,2,\n")
    teacher.grade({"teamred_2_12_s.zip": answer("ab")}, "--groups", groups, roster=roster)
    assert teacher.cells("Quiz (8)") == ["4", "4", ""]
    with pytest.raises(ClassroomError, match="this roster has no groups"):
        teacher.grade({"roecy_3_13_s.zip": answer("a")}, roster=roster)


def test_a_group_column_added_to_a_canvas_roster_is_used_and_not_uploaded(teacher):
    roster = canvas({"Group": ["Red", "", "Red"], "Quiz (8)": BLANK})
    teacher.grade({"teamred_1_11_s.zip": answer("a")}, roster=roster)
    assert (teacher.cells("Quiz (8)"), "Group" in teacher.upload()) == (["2", "", "2"], False)


def test_a_column_of_letter_grades_is_not_taken_for_an_empty_one(teacher):
    teacher.grade(CANVAS_WORK, roster=canvas({"Essay (7)": ["A-", "complete", ""]}))
    assert teacher.cells("Essay (7)") == ["A-", "complete", ""]
    assert teacher.cells("hookschool") == ["1", "0.5", ""]


@pytest.mark.parametrize(
    ("cells", "download"),
    [(["", "B", ""], CANVAS_WORK), (["8", "5", ""], {"roecy_3_13_s.zip": answer("a")})],
    ids=["whole class", "one who missed it"],
)
def test_last_weeks_column_is_not_filled_unasked(cells, download, teacher):
    with pytest.raises(ClassroomError, match=r"`Hookschool \(7\)` already holds.*--column"):
        teacher.grade(download, roster=canvas({"Hookschool (7)": cells}))


def test_next_weeks_exercises_do_not_replace_this_weeks_grades(teacher):
    teacher.grade(CANVAS_WORK, roster=canvas({"Quiz (8)": BLANK}))
    both = canvas({"Quiz (8)": ["8.00", "4.00", ""], "Next (9)": BLANK})
    with pytest.raises(ClassroomError, match="for other exercises"):
        teacher.grade(CANVAS_WORK, roster=both, only=["two"])
    teacher.grade(CANVAS_WORK, "--column=next", roster=both, only=["two"])
    assert (teacher.cells("Quiz (8)")[0], teacher.cells("Next (9)")[0]) == ("8.00", "0")


@pytest.mark.parametrize(
    ("first", "title", "cells"),
    [
        ("Quiz (8)", "Quiz (8)", ["8.00", "4.00", ""]),
        ("Quiz (8)", "Renamed (8)", ["8.00", "4.00", ""]),
        ("Quiz Current Score", "hookschool (55)", ["1.00", "0.50", ""]),
        ("Quiz Current Score", "Renamed (55)", ["1.00", "0.50", ""]),
    ],
)
def test_a_rerun_refreshes_the_column_that_it_filled(first, title, cells, teacher):
    teacher.grade(CANVAS_WORK, roster=canvas({first: BLANK}))
    again = canvas({title: cells, "Essay (70)": BLANK})
    teacher.grade(CANVAS_WORK | {"ngbo_2_20_s.zip": answer("abc")}, roster=again)
    assert teacher.upload().splitlines()[0] == again.splitlines()[0]
    assert teacher.cells(title) == ["8", "6", ""]


def test_a_grade_changed_by_hand_is_kept_and_listed_until_it_is_to_be_replaced(teacher):
    teacher.grade(CANVAS_WORK, roster=canvas({"Quiz (8)": BLANK}))
    lowered = canvas({"Quiz (8)": ["7.00", "EX", "1"]})
    for _ in range(2):
        said = teacher.grade(CANVAS_WORK, roster=lowered)
        assert teacher.cells("Quiz (8)") == ["7.00", "EX", "1"]
        assert "1 Lovelace, Ada: The roster has 7.00, not 8. Kept" in said
    assert "<td>7.00</td><td>8</td>" in teacher.files()["class.html"].decode()
    assert "Replaced." in teacher.grade(CANVAS_WORK, "--replace-grades", roster=lowered)
    assert teacher.cells("Quiz (8)") == ["8", "EX", "1"]


def test_a_grade_is_ours_if_any_upload_held_it_and_not_once_it_was_put_back_by_hand(teacher):
    def bo_gets(letters, cell):
        download = {f"ngbo_2_{len(letters)}_s.zip": answer(letters)}
        teacher.grade(download, roster=canvas({"Quiz (8)": ["", cell, ""]}))
        return teacher.cells("Quiz (8)")[1]

    assert [bo_gets("a", ""), bo_gets("ab", ""), bo_gets("abc", "2.00")] == ["2", "4", "6"]
    assert [bo_gets("abc", "6.00"), bo_gets("abc", "4.00")] == ["6", "4.00"]


def test_our_moodle_comments_are_refreshed_and_the_instructors_stay(teacher):
    teacher.grade({name: answer("a") for name in MOODLE_WORK}, roster=moodle())
    teacher.grade(
        MOODLE_WORK, roster=moodle("2.00,8,<p>0 of 1 exercises passed.</p>", "2.00,8,- see me")
    )
    assert teacher.cells("Grade") == ["8", "4"]
    assert teacher.cells("Feedback comments") == ["1 of 1 exercises passed.", "- see me"]


def test_an_error_leaves_the_grade_and_the_comment_empty(teacher):
    (teacher.course / "outage").touch()
    teacher.grade(MOODLE_WORK, roster=moodle(), exit_code=1)
    assert teacher.cells("Grade") == teacher.cells("Feedback comments") == ["", ""]


def test_the_maximum_may_be_missing_from_the_first_row(teacher):
    teacher.grade(MOODLE_WORK, roster=moodle(ada=",,"))
    assert teacher.cells("Grade") == ["8", "4"]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        (moodle(',"1\n2"', ',"1\n2"', "Grade,Scale"), "on a scale"),
        (moodle("Competent", "", "Grade"), "on a scale"),
        (moodle(",,", ",,"), "holds no number"),
        (moodle(",8,", ",10,"), "holds `10`, `8`"),
    ],
)
def test_a_worksheet_without_one_maximum_is_refused(sheet, words, teacher):
    with pytest.raises(ClassroomError, match=words):
        teacher.grade(MOODLE_WORK, roster=sheet)


@pytest.mark.parametrize(
    ("roster", "upload"),
    [
        (
            "LastName,FirstName,ID,Section,Quiz (8)\nPoints Possible,,,,8\nNg,Bo,2,A,\n",
            "LastName,FirstName,ID,Section,Quiz (8)\nPoints Possible,,,,8\nNg,Bo,2,A,4\n",
        ),
        (
            "Student\tID\tSection\tQuiz (8)\nPoints Possible\t\t\t8\nNg, Bo\t2\tA\t\n",
            'Student,ID,Section,Quiz (8)\nPoints Possible,,,8\n"Ng, Bo",2,A,4\n',
        ),
        (
            "Student,ID\n=Bo Ng,2\n",
            "Student,ID,Section,hookschool\n    Points Possible,,,1\n'=Bo Ng,2,,0.5\n",
        ),
    ],
    ids=["split names", "tabs", "bare"],
)
def test_the_upload_is_one_that_canvas_takes(roster, upload, teacher):
    teacher.grade({"Bo Ng (1).zip": answer("ab")}, roster=roster)
    assert teacher.upload() == upload


def test_anonymous_work_is_graded_and_no_upload_is_offered(teacher):
    download = {"anon_aB3x_4_s.zip": answer("ab", name="Bo Ng")}
    said = teacher.grade(download, roster=canvas({"Quiz (8)": BLANK}))
    assert (teacher.scores(), teacher.rows()["aB3x"]["name"]) == ({"aB3x": "0.5"}, "")
    assert ("Upload" in said, "anonymous" in said) == (False, True)
    assert not list(teacher.out.glob("*-upload.csv"))
