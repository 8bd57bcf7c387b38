"""Grading an assignment: points, lateness, adjustments, hidden criteria and copies."""

import io
import json
import re
import zipfile

import pytest
from homework_class import Setter, run, with_manifest
from quiz_class import Instructor, answer

from classes import zipped
from hookschool.classroom import programs
from hookschool.classroom.gradescope import container
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.roster import alphabetical
from hookschool.classroom.marking.likeness import long_files
from hookschool.harness import read_tree
from support import COURSE, edit_file

ON_TIME, LATE = "lovelaceada_1_10_hw.zip", "lovelaceada_LATE_1_11_hw.zip"
CANVAS = (
    "Student,ID,SIS Login ID,Section,HW (7)\nPoints Possible,,,,100\n"
    "Ada Lovelace,1,Ada@example.edu,A,\nBob Noyce,2,bob,A,\nÉmile Baudot,3,emile,A,\n"
)
LONG = "\n".join(f"value_{n} = max({n}, len('# text'))" for n in range(20))


@pytest.fixture
def teacher(tmp_path):
    return Setter(tmp_path)


def test_points_and_hidden_criteria_reach_every_file(teacher):
    download = {ON_TIME: teacher.work("ada", "ab", "{} {}"), "bob_2_12_a.zip": teacher.work("bob")}
    teacher.grade(download, roster=CANVAS)
    ada = teacher.rows()["1"]
    assert [ada[key] for key in ("one", "word", "score", "max_score")] == ["1", "6", "7", "10"]
    assert teacher.cells("HW (7)") == ["70", "100", ""]
    assert "hidden criteria earned <b>0 of 2</b>" in teacher.page("1")
    assert "CANARY" not in teacher.page("1") + teacher.upload()
    assert "CANARY-input" in teacher.class_page()
    assert "Possible copies" not in teacher.class_page()

    edit_file(teacher.file, "one = 2", "one = 12")
    assert "Answers run this time: 0" in teacher.grade(download, "--show-hidden", roster=CANVAS)
    assert teacher.scores() == {"1": "12", "2": "20", "3": "missing"}
    assert "CANARY-input" in teacher.page("1")
    teacher.grade(download)
    assert "CANARY" not in teacher.page("1")


def test_a_crash_of_hidden_criteria_is_an_error_that_quotes_them_to_no_student(teacher):
    said = teacher.grade({"ada.zip": teacher.work("ada", word="{} crash")}, exit_code=1)
    assert teacher.scores() == {"ada": "error"}
    assert "CANARY-crash" in said
    assert "CANARY" not in teacher.page("ada")


def test_work_for_something_else_gets_no_score(teacher, tmp_path):
    ada = teacher.work("ada")
    edit_file(teacher.file, "Homework 2", "Homework 3")
    damaged = with_manifest(ada, made_for={"assignment": "homework 3", "student": 1})
    teacher.grade({"ada.zip": ada, "bob.zip": answer("abcd"), "cy.zip": damaged})
    assert list(teacher.scores().values()) == ["other_assignment"] * 2 + ["unreadable"]
    assert "`homework 2`, not `homework 3`" in teacher.rows()["ada"]["reason"]
    Instructor.grade(teacher, {"ada.zip": ada})
    assert "without --assignment" in teacher.rows()["ada"]["reason"]


def test_a_lesson_s_submission_serves_an_assignment_without_families(teacher):
    edit_file(teacher.file, "word = 8", "")
    teacher.grade({"bob.zip": answer("abc")})
    assert teacher.scores() == {"bob": "1.5"}
    edit_file(teacher.file, "Homework 2", "Homework 3")
    with pytest.raises(ClassroomError, match="holds grades for the assignment `homework 2`"):
        teacher.grade({"bob.zip": answer("abc")})


def test_a_workspace_zipped_by_hand_is_graded_on_its_variants(teacher, tmp_path):
    run("init", tmp_path / "w", "--assignment", teacher.file, "--student", "Ada", "--solved")
    teacher.grade({"ada.zip": zipped(read_tree(tmp_path / "w"))})
    assert teacher.scores() == {"ada": "10"}


def test_a_variant_that_has_changed_is_an_error_and_never_a_score(teacher):
    download = {"ada.zip": teacher.work("ada")}
    (teacher.course / "graders/stem.txt").write_text("v")
    edit_file(teacher.file, "word = 8", "word = 8\ntwo = 1")
    teacher.grade(download, exit_code=1)
    row = teacher.rows()["ada"]
    assert (row["status"], row["score"], row["word"], row["two"]) == ("error", "", "", "")
    assert "`word`: The variant for `ada` now comes out differently" in row["reason"]
    assert "`two`: The handout that this was made from did not have" in row["reason"]


@pytest.mark.parametrize("downloads", [["both"], ["early", "late", "late"], ["late", "early"]])
@pytest.mark.parametrize(("early", "score"), [("ab", "9"), ("", "8")])
def test_an_on_time_upload_that_is_no_worse_counts(teacher, downloads, early, score):
    uploads = {"early": {ON_TIME: teacher.work("ada", early)}, "late": {LATE: teacher.work("ada")}}
    uploads["both"] = uploads["early"] | uploads["late"]
    for name in downloads:
        teacher.grade(uploads[name], roster=CANVAS)
    row = teacher.rows()["1"]
    assert (row["score"], row["late"]) == (score, "no")
    assert row["notes"] == "The on-time upload counts. The late one came to 8."


def test_a_late_upload_counts_if_it_is_better_and_a_waiver_makes_it_so(teacher):
    teacher.grade({ON_TIME: teacher.work("ada", word="no"), LATE: teacher.work("ada")})
    assert teacher.scores() == {"1": "8"}
    assert "Lateness costs 2 points: 20% of the 10 that the upload earned." in teacher.page("1")
    both = {"bob_2_10_a.zip": teacher.work("bob", "ab"), "bob_LATE_2_11_a.zip": teacher.work("bob")}
    teacher.adjust("id,waive_late\n2,Yes\n")
    teacher.grade(both)
    assert teacher.scores() == {"1": "8", "2": "10"}
    teacher.grade({LATE: b"PK cut off", ON_TIME.replace("10", "12"): teacher.work("ada", "a")})
    assert teacher.scores()["1"] == "8.5"  # the latest was on time, by an extension


def test_grade_says_that_it_cannot_read_lateness_in_another_language(teacher):
    sheet = "ID,Vollständiger Name,Status,Bewertung\nTeilnehmer/in5,Ada Lovelace,zu spät,\n"
    download = {"Ada Lovelace_5_assignsubmission_file/hw.zip": teacher.work("ada")}
    said = teacher.grade(download, "--column", "Bewertung", roster=sheet)
    assert "No late penalty was applied" in said


def test_moodle_s_late_mark_stays_with_the_upload_that_had_it(teacher):
    name = "Ada Lovelace_5_assignsubmission_file/hw.zip"
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 5,Ada Lovelace,{},,10\n"
    assert "No late penalty was applied" in teacher.grade({name: teacher.work("ada", "a")})
    said = teacher.grade({name: teacher.work("ada", "ab")}, roster=sheet.format("Submitted"))
    assert "No late penalty was applied" not in said
    late = {name: teacher.work("ada")}
    for _ in range(2):
        teacher.grade(late, roster=sheet.format("Submitted - 2 hours late"))
        assert teacher.cells("Grade") == ["9"]


def test_adjustments_survive_reruns_and_show_on_the_feedback_page(teacher):
    download = {LATE: teacher.work("ada"), "bob_2_12_a.zip": teacher.work("bob")}
    teacher.grade(download, roster=CANVAS)
    assert (teacher.out / "adjustments.csv").read_text() == "id,waive_late,score,note\n"
    rows = [" ADA ;yes;;<b>Get well</b>", "2.0;;7,5;", "3;;4;Oral exam", "9;yes;;"]
    teacher.adjust("\r\n".join(["\ufeffExtensions", "ID;Waive late;Score;Note", "", *rows]))
    assert "A copy of them is in" in teacher.grade(download, roster=CANVAS)
    assert "The row for `9`" in teacher.grade({LATE: download[LATE]}, roster=CANVAS)
    assert teacher.scores() == {"1": "10", "2": "7.5", "3": "4"}
    assert teacher.cells("HW (7)") == ["100", "75", "40"]
    assert "waived the lateness" in teacher.page("1")
    assert "From your instructor: &lt;b&gt;Get well" in teacher.page("1")
    assert "set the score to 7.5, in place of 10." in teacher.page("2")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("who,score\n1,2", "needs the header"),
        ("id,score,waive\n1,2,yes", "has a column `waive`"),
        ("id,score\n1,-2", "from 0 to 10"),
        ("id,score\n1,85", "from 0 to 10"),
        ("id,score\n1,7,5", "a cell too many"),
        ("id,score\n1.02E+14,2", "shortened an id"),
        ("id,waive_late\n1,maybe", "yes, no or empty"),
        ("id,note\nAda,a\nada ,b", "two rows for the id `ada`"),
    ],
)
def test_broken_adjustments_stop_the_run(teacher, text, says):
    teacher.adjust(text)
    with pytest.raises(ClassroomError, match=says):
        teacher.grade({LATE: teacher.work("ada")})


def test_ids_that_are_shared_or_not_the_roster_s_are_shown_and_cost_nothing(teacher):
    ada = teacher.work("ada")
    download = {ON_TIME: ada, "bob_2_12_a.zip": ada, "emile_3_13_a.zip": teacher.work("emil")}
    teacher.grade(download, roster=CANVAS)
    notes = {id: row["notes"] for id, row in teacher.rows().items()}
    assert "`ada`, is also in the submission of Bob Noyce (2)" in notes["1"]
    assert "packed at the same instant, as the zip of Ada Lovelace (1)" in notes["2"]
    assert ["not the roster's" in notes[id] for id in "123"] == [False, True, True]
    assert set(teacher.scores().values()) == {"10"}
    assert "Possible copies" in teacher.class_page()
    assert not re.search("student id|Bob|roster", teacher.page("1") + teacher.page("3"))


def test_an_answer_to_a_classmate_s_variant_is_found_across_downloads(teacher):
    borrowed = teacher.work("bob", word=f"# mine\n{teacher.word_of('ada')}")
    teacher.grade({"bob.zip": borrowed, "cy.zip": teacher.work("cy", word="wrong")})
    teacher.grade({"ada.zip": teacher.work("ada", word="in other words, {}")})
    assert {id: row["notes"] for id, row in teacher.rows().items()} == {
        "ada": "",
        "bob": "`word` fails its own variant, and passes that of ada.",
        "cy": "",
    }
    assert teacher.scores()["bob"] == "2"
    assert "variant" not in teacher.page("bob")


def test_long_answers_that_are_alike_are_found_and_short_ones_are_not(teacher):
    disguised = '"""All mine."""\r\n' + LONG.replace(" = ", "=").replace("\n", "  # step\r\n\r\n")
    texts = {"a": LONG, "b": disguised, "c": LONG.replace("# text", "# more"), "d": "x", "e": "x"}
    teacher.grade({f"{id}.zip": teacher.work(id, text) for id, text in texts.items()})
    notes = {id: row["notes"] for id, row in teacher.rows().items() if row["notes"]}
    alike = "Apart from comments and spacing, `one/letters.txt` is the same as that of"
    assert notes == {"a": f"{alike} b.", "b": f"{alike} a."}
    for entry in COURSE.select(["1-4"]):
        assert not long_files(entry.solved, entry.starter), entry.id


def test_the_class_page_names_who_needs_help_and_has_both_orders(teacher):
    work = {"Zoe": ("abcd", "{}"), "Émile": ("a", "no"), "Eve": ("", "{}"), "Dan": ("ab", "{}")}
    teacher.grade({f"{n}.zip": teacher.work(n.lower(), *own) for n, own in work.items()})
    page = teacher.class_page()

    def names(start, end):
        return re.findall(r">(\w+)</a>", page.partition(start)[2].partition(end)[0])

    assert names("Who needs help", "<h2>") == ["Émile"]
    assert names('<tbody class="by-name">', "</tbody>") == ["Dan", "Émile", "Eve", "Zoe"]
    assert names('<tbody class="by-score">', "</tbody>") == ["Zoe", "Dan", "Eve", "Émile"]
    assert re.findall(r"</span> (\d)</td>", page) == list("2100000001")
    ordered = ["Ærø", "Đặng", "Diaz", "Łukasz", "Lyra", "Øberg", "Özil", "Pia"]
    assert sorted(ordered, key=alphabetical) == ordered


def test_evidence_of_copying_says_which_upload_it_is_in(teacher):
    ada = {ON_TIME: teacher.work("ada")}
    teacher.grade(ada | {"bob_2_12_a.zip": teacher.work("bob", word=teacher.word_of("ada"))})
    assert teacher.rows()["2"]["notes"].startswith("`word` fails its own variant")
    teacher.grade(ada | {"bob_LATE_2_13_a.zip": teacher.work("bob")})
    assert (
        "In an earlier upload, and not in the latest: `word` fails" in teacher.rows()["2"]["notes"]
    )


def test_the_class_page_goes_by_regrades_and_speaks_to_the_instructor(teacher):
    teacher.adjust("id,score,note\nada,7,Talked\nbob,3.5,\n")
    said = teacher.grade({f"{id}.zip": teacher.work(id, "", "no") for id in ("ada", "bob")})
    page = teacher.class_page()
    assert re.findall(r">(\w+)</a> earned ([\d.]+)", page) == [("bob", "3.5")]
    assert "You set the score to 7, in place of 0. Your note: Talked" in page
    assert "our instructor" not in page + said + teacher.rows()["ada"]["notes"]


def test_a_mistake_is_listed_once_for_all_variants_and_without_what_follows_from_it(teacher):
    edit_file(teacher.course / "graders/families/word.py", '"it has your word"', 'f"it has {plan}"')
    teacher.grade({f"{id}.zip": teacher.work(id, "ab", "no") for id in ("ada", "bob")})
    listed = re.findall(r"<li><b>(\d) students?:</b> ([^<\n]*)", teacher.class_page())
    assert listed == [("2", "missed “it has c”"), ("2", "missed criterion 1 of ")]


def test_homework_is_taken_over_from_its_files_once_the_ledger_is_deleted(teacher):
    bob = teacher.work("bob", "ab", "{} {}")
    teacher.adjust("id,note\n2,Well done\n")
    teacher.grade(
        {LATE: teacher.work("ada"), "bob_2_12_a.zip": bob, "x_9_9_a.zip": bob}, roster=CANVAS
    )
    (teacher.out / ".grading/ledger.json").unlink()
    uploaded = CANVAS.replace("edu,A,", "edu,A,80.00")
    teacher.grade({"emile_3_13_a.zip": teacher.work("emile")}, roster=uploaded)
    assert teacher.scores() == {"1": "8", "2": "7", "3": "10", "9": "7"}
    assert teacher.cells("HW (7)") == ["80", "70", "100"]
    assert (teacher.page("2").count("Well done"), "student id" in teacher.page("2")) == (1, False)
    (teacher.out / ".grading/ledger.json").unlink()
    edit_file(teacher.file, "word = 8", "word = 5")
    with pytest.raises(ClassroomError, match="its own --out"):
        teacher.grade({LATE: teacher.work("ada")})


def date(day):
    return day and f"2026-03-{day:02}T12:00:00.000000-07:00"


@pytest.fixture
def on_gradescope(teacher, tmp_path, monkeypatch):
    """Lays out a submission, which is due on the 10th."""
    monkeypatch.setattr(programs, "REQUIRED", ())
    monkeypatch.setattr(container, "OWN_COURSE", teacher.course)

    def lay_out(work, day, earlier=(), own_deadline=None):
        root = tmp_path / "autograder"
        (root / "source").mkdir(parents=True)
        (root / "source/exercises.txt").write_text("one\nword\n")
        (root / "source/assignment.toml").write_bytes(teacher.file.read_bytes())
        zipfile.ZipFile(io.BytesIO(work)).extractall(root / "submission")
        user = {"email": "bob@example.edu", "assignment": {"due_date": date(own_deadline)}}
        metadata = {
            "created_at": date(day),
            "assignment": {"due_date": date(10)},
            "users": [user],
            "previous_submissions": [
                {"submission_time": date(at), **each} for at, each in enumerate(earlier, 1)
            ],
        }
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
        return root

    return lay_out


@pytest.mark.parametrize(
    ("day", "own_deadline", "earlier", "score"),
    [(9, None, 10, 8), (11, None, 2, 6.4), (11, None, 7, 7), (11, 12, 2, 8)],
)
def test_lateness_on_gradescope(teacher, on_gradescope, day, own_deadline, earlier, score):
    attempts = [{"score": str(earlier)}, {"score": "0.0", "autograder_error": True}]
    root = on_gradescope(teacher.work("ada", word="{} {}"), day, attempts, own_deadline)
    results = container.results_for(root)
    assert results["score"] == score
    assert [(test.get("score"), test["visibility"]) for test in results["tests"]] == [
        (2, "visible"),
        (6, "visible"),
        (0, "after_published"),
        (None, "hidden"),
    ]


@pytest.mark.parametrize("day", [9, 11])
@pytest.mark.parametrize("is_readable", [True, False])
def test_an_error_on_gradescope_keeps_the_on_time_score(teacher, on_gradescope, day, is_readable):
    work = teacher.work("ada", "a", "{} crash") if is_readable else zipped({"a.pdf": b"%PDF"})
    results = container.results_for(on_gradescope(work, day, [{"score": "9.5"}]))
    assert (results["score"], results["extra_data"]["final"]) == (9.5, False)


def test_gradescope_s_timeout_leaves_what_was_graded_by_then(teacher, on_gradescope):
    written = []
    container.results_for(on_gradescope(teacher.work("ada"), 9), on_progress=written.append)
    states = [(results["score"], results["extra_data"]["final"]) for results in written]
    assert list(dict.fromkeys(states)) == [(0, False), (2, False), (8, False), (10, True)]
    assert "time ran out" in written[0]["tests"][0]["output"]
