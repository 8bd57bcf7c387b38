"""What goes back to students, and zeros for those who handed nothing in."""

import tracemalloc
from random import Random

import pytest
from homework_class import Setter, run, unzipped
from quiz_class import Instructor, answer

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.reports.own_files import MOST_LINES, own_files_html
from hookschool.harness import overlay

CANVAS = """\
Student,ID,Section,Group,Homework 2 (7)
Points Possible,,,,10
"Lovelace, Ada",101,A,Team_1,
"Ng, Bo",102,A,Team_1,
"Roe, Cy",103,A,,
"Oz, Di",104,A,,
"Yu, Ed",105,A,,EX
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum Grade,Feedback comments
Participant 1,Ada Lovelace,R_D,,10,
Participant 2,Bo Ng,R_D,,10,
Participant 3,Roe,,,10,
Participant 4,Di Oz,,,10,
"""


@pytest.fixture
def setter(tmp_path):
    return Setter(tmp_path)


def pages_in(path):
    files = unzipped(path.read_bytes())
    pages = {n: unzipped(d)["feedback.html"] if n.endswith(".zip") else d for n, d in files.items()}
    return {name: page.decode() for name, page in pages.items()}


@pytest.mark.parametrize(
    ("system", "roster", "ids", "names"),
    [
        (
            "canvas",
            CANVAS,
            ("101", "103"),
            {
                "team_1_101_5001_s.zip": "x_101_5001_feedback.zip",
                "roecy_103_5002_s.zip": "x_103_5002_feedback.zip",
            },
        ),
        (
            "moodle",
            MOODLE,
            ("1", "3"),
            {
                "R_D_2_assignsubmission_file/s.zip": "R D_2_assignsubmission_file_feedback.html",
                "Roe_3_assignsubmission_file/s.zip": "Roe_3_assignsubmission_file_feedback.html",
            },
        ),
    ],
)
def test_the_zip_holds_nothing_hidden_and_nothing_of_a_classmate(
    setter, system, roster, ids, names
):
    ada, cy = ids
    twice = setter.work("ada", word="{} {} ours")  # which fails a hidden criterion
    works = [twice, setter.work("ada", one="abc <i>cys</i>")]  # and this is flagged as a copy
    setter.adjust(f"id,score,note\n{ada},3,Away ill\n{cy},,See me\n")
    setter.grade(dict(zip(names, works, strict=True)), roster=roster)
    path = setter.out / f"{system}-feedback.zip"
    pages = pages_in(path)
    assert pages.keys() == set(names.values())
    groups, own = (pages[name] for name in names.values())

    assert own == setter.page(cy)
    assert "<ins>abc &lt;i&gt;cys&lt;/i&gt;</ins>" in own
    assert "See me" in own
    assert not any(each in own for each in ("CANARY", "Lovelace", "Team", " ours"))
    assert "Score: 8 of 10" in groups
    assert " ours</ins>" in groups
    assert not any(each in groups for each in ("CANARY", "Away ill", "Lovelace", "Roe", "cys"))

    before = path.read_bytes()
    setter.grade(dict(zip(names, works, strict=True)), roster=roster)
    assert path.read_bytes() == before


def test_a_page_that_may_reach_an_unknown_group_has_nothing_personal(setter):
    setter.adjust("id,note\n103,Away ill\n")
    setter.grade({"owls_103_5001_s.zip": setter.work("cy")}, roster=CANVAS)
    assert "Away ill" not in pages_in(setter.out / "canvas-feedback.zip")["x_103_5001_feedback.zip"]


def test_the_zip_follows_the_latest_upload_and_says_whom_it_cannot_reach(tmp_path):
    teacher = Instructor(tmp_path)
    teacher.grade({"ngbo_102_5001_s.zip": answer("ab")})
    download = {"ngbo_102_5002_s.zip": answer("abc"), "roecy_103_text.html": b"<p>Sorry"}
    said = teacher.grade({**download, "ozdi_104_5003_s.pdf": b"%PDF"})
    assert "The LMS takes no feedback file for 103" in said
    pages = pages_in(teacher.out / "canvas-feedback.zip")
    assert pages.keys() == {"x_102_5002_feedback.zip", "x_104_5003_feedback.zip"}
    assert "it is a PDF" in pages["x_104_5003_feedback.zip"]


def test_missing_work_gets_zero_when_asked_and_until_it_arrives(setter):
    download = {"team_1_101_5001_s.zip": setter.work("ada"), "roecy_103_5002_s.zip": b"cut off"}
    with pytest.raises(ClassroomError, match="need --roster"):
        setter.grade(download, "--zero-missing")
    setter.grade(download, "--zero-missing", roster=CANVAS)
    assert setter.cells("Homework 2 (7)") == ["10", "10", "", "0", "EX"]
    assert (setter.rows()["104"]["status"], setter.scores()["105"]) == ("missing", "missing")
    assert "Oz, Di</a> handed nothing in." in setter.class_page()

    uploaded = CANVAS.replace("104,A,,", "104,A,,0")
    late = {"ozdi_LATE_104_5003_s.zip": setter.work("di")}
    setter.grade(late, "--zero-missing", roster=uploaded)
    assert setter.cells("Homework 2 (7)") == ["10", "10", "", "8", "EX"]


def test_zeros_beside_work_of_unknown_origin_come_with_a_warning(setter):
    said = setter.grade({"owls_103_5001_s.zip": setter.work("cy")}, "--zero-missing", roster=CANVAS)
    assert "whose work this is: `103`" in " ".join(said.split())


def test_files_show_what_changed_and_name_what_cannot_be_shown():
    starter = overlay({}, {"a.py": "keep\nold\n", "gone.py": "x", "same.py": "x"})
    changes = {"a.py": "keep\r\nnew\x1b\r\n", "gone.py": None, "big.txt": "x\n" * MOST_LINES}
    html = own_files_html(overlay(starter, {**changes, "picture": "\0"}), starter)
    for each in ("<td>keep</td>", "<del>old</del>", r"<ins>new\x1b</ins>", "starter: same.py"):
        assert each in html
    assert all(each in html for each in ("(deleted)", "too long to show", "(new, not text)"))


def test_memory_does_not_grow_with_the_pages(tmp_path):
    teacher, random = Instructor(tmp_path), Random(0)
    teacher.grade({"warm_100_5000_s.zip": answer("a")})

    def peak(students):
        folder = tmp_path / f"class{students}"
        folder.mkdir()
        for n in range(101, 101 + students):
            text = random.randbytes(45_000).hex()
            (folder / f"s_{n}_5{n}_s.zip").write_bytes(answer(text))
        tracemalloc.start()
        try:
            run("grade", folder, "--out", f"{folder}-out", "--course", teacher.course, *options)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    options = ("--only=one", "--no-sandbox", "--jobs=1")
    few, many = peak(2), peak(42)
    assert many - few < 40 * 45_000 / 4
