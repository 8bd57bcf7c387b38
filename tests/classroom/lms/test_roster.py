"""Rosters as the LMS exports them and as spreadsheets save them."""

import csv

import pytest

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.lms.columns import choose_column
from hookschool.classroom.lms.filling import fill
from hookschool.classroom.lms.roster_file import read_roster
from hookschool.classroom.results import Mark, StudentResult

CANVAS = "Student,ID,Section,Essay (7)\n  Points Possible,,,5\nAda Lovelace,101,A,4\n"
GERMAN = "ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in101,Ada Lovelace,,20\n"
HALF = StudentResult("101", "", "graded", marks={"a": Mark("failed", 0.5)})


def filled(tmp_path, text, column=None, encoding="utf-8"):
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    roster = read_roster(tmp_path / "in.csv", column=column)
    chosen = choose_column(roster, column, [], ["a"], roster.seats)
    upload = fill(roster, chosen, [HALF], ["a"]).data.decode("utf-8-sig")
    return list(csv.DictReader(upload.splitlines(), delimiter=";" if ";" in text else ","))


@pytest.mark.parametrize(
    "text",
    [
        CANVAS,
        "\ufeff" + CANVAS.replace(",", ";").replace("\n", "\r\n;;;\r\n"),
        "Autumn term\n\n" + CANVAS.replace(",", "\t"),
        "sep=,\n" + CANVAS,
        CANVAS.replace(" ", "\N{NO-BREAK SPACE}").replace("y\N{NO-BREAK SPACE}", "y "),
    ],
)
def test_another_assignments_grades_are_never_overwritten(text, tmp_path):
    rows = filled(tmp_path, text)
    assert [(row.get("Essay (7)"), row["hookschool"]) for row in rows] == [
        (None, "1"),
        (None, "0.5"),
    ]


def test_a_named_column_is_filled_and_scaled(tmp_path):
    assert filled(tmp_path, CANVAS.replace(",4", ","), column="essay")[0]["Essay (7)"] == "2.5"


def test_a_localised_worksheet_needs_its_column_named(tmp_path):
    with pytest.raises(ClassroomError, match=r"--column.*Bewertung"):
        filled(tmp_path, GERMAN)
    assert filled(tmp_path, GERMAN, column="Bewertung")[0]["Bewertung"] == "10"


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [
        (GERMAN, "cp1252", "CSV UTF-8"),
        (CANVAS, "utf-16", "CSV UTF-8"),
        ("name,mark\nAda,1\n", "utf-8", "neither a Canvas"),
        (CANVAS + "Again,101,A,\n", "utf-8", "two rows"),
        (CANVAS.replace(",5", ",n/a").replace(",4", ","), "utf-8", "maximum grade as `n/a`"),
        ("Identifier;Grade;Maximum Grade\nParticipant 101;;1.000\n", "utf-8", "two numbers"),
        (CANVAS + "Bo Ng,1.02E+14,A,\n", "utf-8", "shortened an id to `1.02E"),
    ],
)
def test_a_roster_that_cannot_be_used_names_the_cause(text, encoding, words, tmp_path):
    with pytest.raises(ClassroomError, match=words):
        filled(tmp_path, text, encoding=encoding)


def test_a_file_named_after_a_student_finds_their_row_and_another_lms_is_refused(tmp_path):
    (tmp_path / "in.csv").write_text(CANVAS)
    roster = read_roster(tmp_path / "in.csv")
    assert roster.seats_of(Sender("lovelace_ada")) == roster.seats
    assert roster.seats_of(Sender("bo")) == []
    with pytest.raises(ClassroomError, match="from Moodle"):
        roster.insist_on_same_system([Sender("101", system="Moodle")])


def test_a_grade_has_the_rosters_decimal_mark(tmp_path):
    sheet = "Identifier;Grade;Maximum Grade\nParticipant 101;;5,00\n"
    assert filled(tmp_path, sheet)[0]["Grade"] == "2,5"


def test_the_maximum_is_found_under_another_label(tmp_path):
    text = CANVAS.replace("Points Possible", "Mögliche Punkte").replace(",4", ",")
    assert filled(tmp_path, text)[0]["Essay (7)"] == "2.5"


def test_a_list_of_groups_may_have_its_titles_retyped(tmp_path):
    (tmp_path / "in.csv").write_text(CANVAS)
    (tmp_path / "groups.csv").write_text("Canvas User Id;Group Name\n101.0;Red\n")
    assert read_roster(tmp_path / "in.csv", tmp_path / "groups.csv").seats[0].groups == {"red"}
