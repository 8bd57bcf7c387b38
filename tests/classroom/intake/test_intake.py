"""Whose a file is, which of several is graded, and what is said about it."""

import unicodedata

import pytest
from quiz_class import Instructor, answer

from classes import zipped
from hookschool.classroom.intake import uploads


@pytest.fixture
def teacher(tmp_path):
    return Instructor(tmp_path)


def test_canvas_names_keep_their_combining_marks(teacher):
    names = ["Yılmazİpek".lower(), "शर्माप्रिया", "สุขใจน้ำ", unicodedata.normalize("NFD", "ọ̀ṣúnadé")]  # noqa: RUF001
    teacher.grade({f"{name}_{id}_90007_s.zip": answer("abcd") for id, name in enumerate(names)})
    assert teacher.scores() == dict.fromkeys("0123", "1")


@pytest.mark.parametrize(
    "screenshots",
    [
        zipped({"a.png": b"x" * 500}),
        zipped({"one/a.png": b"x" * 500}),
        zipped({f"{n}.png": b"x" for n in range(9)})[:-60],
        b"PK" + bytes(6000),
    ],
    ids=["plain", "by exercise", "cut off", "huge"],
)
def test_a_second_attachment_does_not_hide_the_work(screenshots, teacher, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_ZIP_BYTES", 5000)
    teacher.grade({"ada_1_11_s.zip": answer("abcd"), "ada_1_12_screenshots.zip": screenshots})
    assert teacher.scores() == {"1": "1"}


def test_a_browsers_copy_is_the_same_student_unless_it_could_be_somebody_else(teacher):
    teacher.grade(
        {
            "Ada Lovelace.zip": answer("a"),
            "Ada Lovelace (1).zip": answer("ab"),
            "Bo (1).zip": answer("abcd", name="Bo", created="2026-03-02"),
            "Bo - Copy.zip": answer("a", name="Bo", created="2026-03-01"),
            "hw.zip": answer("a", name="Cy"),
            "hw (1).zip": answer("ab", name="Di"),
            "submission.zip": answer("a"),
            "submission (1).zip": answer("ab"),
        }
    )
    assert teacher.scores() == {
        "Ada Lovelace": "0.5",
        "Bo": "1",
        "hw": "0.25",
        "hw (1)": "0.5",
        "submission": "0.25",
        "submission (1)": "0.5",
    }


def test_another_version_is_noted_and_another_course_has_no_score(teacher):
    said = teacher.grade(
        {
            "ada.zip": answer("abcd", course_version="0.0.9"),
            "bo.zip": answer("abcd", course_id="poetry"),
            "cy.zip": answer("abcd"),
        }
    )
    assert teacher.scores() == {"ada": "1", "bo": "other_course", "cy": "1"}
    assert all("course version 0.0.9" in text for text in (said, teacher.page("ada")))
    assert "`poetry`" in teacher.rows()["bo"]["reason"]
    assert not teacher.rows()["cy"]["notes"]


def test_an_exercise_past_a_limit_fails_alone(teacher):
    teacher.grade({"ada.zip": answer("abcd" * 2**20, "abcd")}, only=["one", "two"])
    assert [teacher.rows()["ada"][key] for key in ("status", "one", "two")] == ["graded", "0", "1"]
    assert "limit" in teacher.page("ada")
