"""A grade lands in the right cell, and what a person wrote there stays."""

import pytest
from homework_class import Setter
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
    assert teacher.upload().splitlines()[0] == f"Student,ID,Section,{title}"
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
            'Student,ID,Section,Quiz (8)\n"Ng, Bo",2,A,4\n',
        ),
        (
            "Student\tID\tSection\tQuiz (8)\nPoints Possible\t\t\t8\nNg, Bo\t2\tA\t\n",
            'Student,ID,Section,Quiz (8)\n"Ng, Bo",2,A,4\n',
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


def test_canvas_gets_only_this_assignment_and_the_rows_with_a_score(teacher):
    columns = {"Notes": ["- see advisor", "", ""], "Essay (7)": ["3", "", ""]}
    roster = canvas(columns | {"Quiz (8)": ["", "EX", ""]})
    teacher.grade(CANVAS_WORK, "--column=quiz", roster=roster)
    assert teacher.upload() == 'Student,ID,Section,Quiz (8)\n"Lovelace, Ada",1,A,8\n'
    said = teacher.grade(CANVAS_WORK, roster=canvas({"Quiz (8)": ["EX", "EX", ""]}))
    assert "no grade to upload" in said


def test_moodle_gets_only_the_rows_with_a_score_and_comments_go_back_as_written(teacher):
    header = "Grade,Maximum Grade,Online text,Last modified (grade),Feedback comments"
    download = MOODLE_WORK | {"Bo Ng_2_assignsubmission_file/s.zip": b"%PDF"}
    sheet = moodle(",8,=1+1,-,- see me", ",8,,-,", header)
    teacher.grade(download, roster=sheet)
    assert teacher.upload().splitlines() == [
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments",
        "Participant 1,Ada Lovelace,8,8,-,- see me",
    ]
    german = "ID,Name,Note,Bestwertung,Text,Geändert,Kommentar\n" + sheet.partition("\n")[2]
    teacher.grade(download, "--column=Note", roster=german)
    assert teacher.upload().splitlines()[1:] == ["Participant 1,Ada Lovelace,8,8,'=1+1,-,- see me"]


@pytest.mark.parametrize(
    ("titles", "filled"),
    [
        (["Homework 1 (7)", "Homework 2 (8)", "Homework 21 (9)"], "Homework 2 (8)"),
        (["hookschool (7)", "HOMEWORK #2 (8)"], "HOMEWORK #2 (8)"),
        (["Homework 1 (7)", "Homework 2.1 (8)"], "Homework 2"),
    ],
)
def test_an_assignment_fills_the_column_with_its_title_or_makes_it(titles, filled, tmp_path):
    teacher = Setter(tmp_path)
    download = {"lovelaceada_1_11_s.zip": teacher.work("ada")}
    said = teacher.grade(download, roster=canvas(dict.fromkeys(titles, BLANK)))
    assert teacher.upload().splitlines()[0] == f"Student,ID,Section,{filled}"
    assert ("makes a new assignment" in said) == (filled not in titles)


def test_an_assignment_that_was_made_is_refreshed_and_two_of_one_title_are_refused(tmp_path):
    teacher = Setter(tmp_path)
    essay = {"Essay (7)": ["1", "", ""]}
    teacher.grade({"lovelaceada_1_11_s.zip": teacher.work("ada", "")}, roster=canvas(essay))
    better = {"lovelaceada_1_12_s.zip": teacher.work("ada")}
    twice = canvas({"Homework 2 (8)": BLANK, "Homework 2 (9)": BLANK})
    with pytest.raises(ClassroomError, match="could be meant"):
        teacher.grade(better, roster=twice)
    made = canvas(essay | {"Homework 2 (9)": ["8.00", "", ""]}).replace(",8,8", ",8,10")
    teacher.grade(better, roster=made)
    assert teacher.cells("Homework 2 (9)") == ["10", "", ""]


NUMBERED = """\
Student,ID,Section,Quiz (8)
Points Possible,,,8
Di Oz,1,A,
Ada Lovelace,101,A,
Bo Ng,102,A,
Cy Roe,5001,A,
"""


@pytest.mark.parametrize("group", ["Team_1", "Lab_2_1", "2027_1", "1", "Team_102"])
@pytest.mark.parametrize("rest", ["101_5001_s.zip", "LATE_101_5001_2_3_s.zip"])
def test_a_group_whose_name_ends_in_a_number_gets_its_grade(group, rest, teacher, tmp_path):
    groups = tmp_path / "groups.csv"
    groups.write_text(f"canvas_user_id,group_name\n101,{group}\n102,{group}\n")
    teacher.grade({f"{group.lower()}_{rest}": answer("ab")}, "--groups", groups, roster=NUMBERED)
    assert teacher.cells("Quiz (8)") == ["", "4", "4", ""]


@pytest.mark.parametrize("roster", [None, NUMBERED])
@pytest.mark.parametrize(
    "name",
    ["team_1_101_5001_s.zip", "lovelaceada_101_5001_20270102_s.zip", "ada_101_5001_1_2_s.zip"],
)
def test_numbers_around_the_id_are_not_taken_for_it(name, roster, teacher):
    teacher.grade({name: answer("ab")}, roster=roster)
    assert {id for id, score in teacher.scores().items() if score == "0.5"} == {"101"}


def test_a_group_that_was_once_misread_leaves_no_grade_with_another_student(teacher, tmp_path):
    groups = tmp_path / "groups.csv"
    groups.write_text("canvas_user_id,group_name\n101,Team_102\n")
    download = {"team_102_101_5001_s.zip": answer("ab")}
    teacher.grade(download)
    assert teacher.scores() == {"102": "0.5"}
    teacher.grade(download, "--groups", groups, roster=NUMBERED)
    assert teacher.cells("Quiz (8)") == ["", "4", "", ""]


@pytest.mark.parametrize(
    ("header", "login", "column"),
    [
        ("Identifier,Full name,Username,Grade,Maximum Grade", "alove", "Grade"),
        ("ID,Name,E-Mail-Adresse,Note,Bestwertung", "alove@example.edu", "Note"),
        ("Identifier,Full name,Status,Grade,Maximum Grade", "Submitted", "Grade"),
    ],
)
def test_a_student_s_own_id_is_no_sign_of_copying(header, login, column, tmp_path):
    teacher = Setter(tmp_path)
    download = {"Ada Lovelace_1_assignsubmission_file/s.zip": teacher.work("alove")}
    sheet = f"{header}\nParticipant 1,Ada Lovelace,{login},,8\n"
    teacher.grade(download, "--column", column, roster=sheet)
    assert teacher.rows()["1"]["notes"] == ""


def test_anonymous_work_is_graded_and_no_upload_is_offered(teacher):
    download = {"anon_aB3x_4_s.zip": answer("ab", name="Bo Ng")}
    said = teacher.grade(download, roster=canvas({"Quiz (8)": BLANK}))
    assert (teacher.scores(), teacher.rows()["aB3x"]["name"]) == ({"aB3x": "0.5"}, "")
    assert ("Upload" in said, "anonymous" in said) == (False, True)
    assert not list(teacher.out.glob("*-upload.csv"))
