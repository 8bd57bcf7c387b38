"""From markers' files to a score. The exercises are worth 10 points, and the text 3."""

import json
import shutil

import pytest
from homework_class import ASSIGNMENT, BY_HAND
from markers import give, overrule, part_of

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.manual_parts import Item
from hookschool.classroom.marking_page.desk import Changed, Desk
from hookschool.classroom.marking_page.names import Names
from hookschool.classroom.marking_page.views import View

ROSTER = """\
Student,ID,Section,Homework 2 (7)
Points Possible,,,13
"Lovelace, Ada",101,A,
"Ng, Bo",102,A,
"""
ADA, BO = "lovelaceada_101_5001_s.zip", "ngbo_102_5002_s.zip"


@pytest.fixture
def download(setter):
    download = {ADA: setter.work("ada", text="A link."), BO: setter.work("bo", one="ab")}
    setter.grade(download, roster=ROSTER)
    return download


def said(setter, download, **options):
    return " ".join(setter.grade(download, **options).split())


def test_long_texts_with_the_same_words_are_found_and_short_ones_are_not(setter):
    long = "A link gets past it, so resolve the path first. " * 3
    texts = {"a": long, "b": long.upper().replace(", ", "\n"), "c": f"{long} Or not."}
    texts |= {"d": "A link.", "e": "A link."}
    setter.grade({f"{id}.zip": setter.work(id, text=text) for id, text in texts.items()})
    notes = {id: row["notes"] for id, row in setter.rows().items() if row["notes"]}
    alike = "The answer to `limits` has the same words as that of"
    assert notes == {"a": f"{alike} b.", "b": f"{alike} a."}


def test_a_row_has_no_score_until_every_line_is_marked(setter, download):
    assert setter.scores() == {"101": "awaiting_marks", "102": "awaiting_marks"}
    assert setter.cells("Homework 2 (7)") == ["", ""]
    assert "There is no score yet." in setter.page("101")
    give(setter.out, "kim", "101", "2")
    give(setter.out, "Kim", "101", "1,5", "1", comment="Name <the> link.")
    give(setter.out, "kim", "102", "0", comment="CANARY-draft")
    for _ in range(2):
        assert "Next: hookschool mark" in said(setter, download, roster=ROSTER)
        assert setter.scores() == {"101": "12.5", "102": "awaiting_marks"}
    assert [(row["limits"], row["max_score"]) for row in setter.rows().values()] == [
        ("2.5", "13"),
        ("", "13"),
    ]
    assert setter.cells("Homework 2 (7)") == ["12.5", ""]
    assert all(each in setter.page("101") for each in ("A link.", "1.5 of 2", "&lt;the&gt; link"))
    assert "CANARY-draft" not in setter.page("102")
    assert not (setter.out / "earlier").exists()


def test_two_laptops_merge_and_only_a_person_settles_a_disagreement(setter, download):
    laptop = shutil.copytree(setter.out, setter.folder / "laptop")
    give(setter.out, "kim", "101", "2", "1", comment="Kim's words")
    give(setter.out, "kim", "102", "1")
    give(laptop, "lee", "101", "1", "1", comment="Lee's words")
    give(laptop, "lee", "102", "", "1")
    shutil.copy(laptop / "marks/lee.json", setter.out / "marks")
    dispute = "Markers disagree on “names a way round”: kim gave 2, lee gave 1."
    assert dispute in said(setter, download)
    assert dispute in setter.class_page()
    assert setter.scores() == {"101": "awaiting_marks", "102": "11"}
    assert "lee" not in setter.page("101")

    overrule(setter.out, "kim", "101")
    assert "kim overruled the marks of lee." in said(setter, download)
    assert setter.scores()["101"] == "13"
    assert "Lee&#39;s words" not in setter.page("101")

    give(laptop, "lee", "101", "0")  # who has not seen that
    shutil.copy(laptop / "marks/lee.json", setter.out / "marks")
    assert "kim gave 2, lee gave 0" in said(setter, download)
    overrule(setter.out, "lee", "101")
    setter.grade(download)
    assert setter.scores()["101"] == "11"


def test_two_who_overrule_each_other_unseen_still_disagree(setter, download):
    give(setter.out, "kim", "101", "2", "1")
    give(setter.out, "lee", "101", "1", "1")
    laptop = shutil.copytree(setter.out, setter.folder / "laptop")
    overrule(setter.out, "kim", "101")
    overrule(laptop, "lee", "101")
    shutil.copy(laptop / "marks/lee.json", setter.out / "marks")
    assert "Markers disagree" in said(setter, download)
    desk = Desk(setter.out, "kim")
    with pytest.raises(Changed):
        desk.overrule(part_of(desk, "101"), seen=[])


@pytest.mark.parametrize("change", [{"text": "An alias."}, {"text": "A link.", "one": "dcab"}])
def test_a_mark_for_a_replaced_upload_is_looked_at_again(setter, download, change):
    give(setter.out, "kim", "101", "2", "1")
    setter.grade({"lovelaceada_101_5003_s.zip": setter.work("ada", text="A link.")})
    assert setter.scores()["101"] == "13"  # the same work, packed again

    desk = Desk(setter.out, "kim")
    replaced = part_of(desk, "101")
    again = {"lovelaceada_101_5004_s.zip": setter.work("ada", **change)}
    assert "needs another look" in said(setter, again)
    assert setter.scores()["101"] == "awaiting_marks"
    desk.catch_up()
    with pytest.raises(Changed):
        desk.find(replaced.key)
    assert "1 to look at again" in View(desk, hides_names=False).whole("")["left"]
    ((_, earlier),) = desk.marks()["101", "limits"]
    desk.repeat(part_of(desk, "101"), earlier.digest)
    setter.grade(again)
    assert setter.scores()["101"] == "13"


def test_marks_outlast_a_reworded_task_and_not_a_changed_rubric(setter, download):
    give(setter.out, "kim", "101", "2", "1")
    setter.file.write_text(ASSIGNMENT + BY_HAND.replace("What gets", "Say what gets"))
    setter.grade(download)
    assert setter.scores()["101"] == "13"
    setter.file.write_text(ASSIGNMENT + BY_HAND.replace("= 2,", "= 4,"))
    assert "needs another look" in said(setter, download)


def test_the_better_of_two_uploads_is_known_once_both_are_marked(setter, download):
    give(setter.out, "kim", "102", "0", "0")
    late = {"ngbo_LATE_102_5003_s.zip": setter.work("bo", text="Better.")}
    setter.grade(late)
    assert setter.scores()["102"] == "awaiting_marks"
    give(setter.out, "kim", "102", "2", "1", note="late upload")
    assert "Your LMS's own would add to it" in said(setter, late)
    assert setter.scores()["102"] == "10.4"
    give(setter.out, "kim", "102", "2", note="on-time upload")
    setter.grade(late)
    assert setter.scores()["102"] == "11"
    assert "Better." not in setter.page("102")


def test_weak_work_is_listed_while_it_waits(setter):
    setter.grade({BO: setter.work("bo", word="?", name="Bo")})
    assert "Bo</a> earned 2 of 10 so far." in setter.class_page()


def test_the_instructors_score_needs_no_marks(setter, download):
    setter.adjust("id,score\n101,12\n")
    setter.grade(download)
    assert (setter.rows()["101"]["status"], setter.scores()["101"]) == ("graded", "12")


def test_marks_outlast_a_lost_ledger(setter, download):
    give(setter.out, "kim", "101", "2", "1")
    setter.grade(download)
    shutil.rmtree(setter.out / ".grading")
    setter.grade({ADA: download[ADA]})
    assert setter.scores() == {"101": "13", "102": "awaiting_marks"}
    assert "These results lack" in View(Desk(setter.out, "kim"), False).whole("")["paper"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-20], "kim.json is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "A newer hookschool"),
        (lambda text: text.replace("homework 2", "homework 1"), "assignment `homework 1`"),
    ],
)
def test_a_file_of_marks_is_never_passed_over(setter, download, spoil, message):
    give(setter.out, "kim", "101", "2", "1")
    path = setter.out / "marks/kim.json"
    path.write_text(spoil(path.read_text()))
    with pytest.raises(ClassroomError, match=message):
        setter.grade(download)
    with pytest.raises(ClassroomError, match=message):
        Desk(setter.out, "kim")


def test_mark_says_what_it_needs(setter):
    with pytest.raises(ClassroomError, match="holds no results"):
        Desk(setter.out, "kim")
    with pytest.raises(ClassroomError, match="becomes a file's"):
        Desk(setter.out, "../kim")


def test_what_is_typed_has_one_spelling_or_none():
    line = Item("a line", 2)
    assert [line.value_of(t) for t in ("2.", " 1,50", ".5", "00")] == ["2", "1.5", "0.5", "0"]
    assert not any(map(line.value_of, ("2.01", "-1", "nan", "1e0", "")))
    question = Item("a question", 1, {"A": 0, "B": 1})
    assert (question.earned(question.value_of("b")), question.value_of("1")) == (1, "")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# by Zoë Lovelace, s1042", "# by [name], [name]"),
        ("zoe_guard.py guardOfZoe ZLovelace7", "[name]_guard.py guardOf[name] [name]7"),
        (
            "/Users/zl/x C:\\Users\\zl\\x z@uni.example",
            "/Users/[name]/x C:\\Users\\[name]\\x [name]",
        ),
        ("我是王小明。", "我是[name]。"),
        ("a protozoen exits 2", "a protozoen exits 2"),
    ],
)
def test_names_are_hidden_as_people_write_them(text, shown):
    assert Names(["Zoë Lovelace", "s1042", "2", "王小明"]).text(text) == shown


def test_hiding_a_name_leaves_the_markup_whole():
    fragment = '<span title="O&#39;Neil">&lt;Span O&#39;Neil&gt;</span>'
    assert Names(["Span O'Neil"]).html(fragment) == '<span title="[name]">&lt;[name]&gt;</span>'
