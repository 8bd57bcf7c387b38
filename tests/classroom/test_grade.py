"""Whole classes, from the download to the gradebook."""

import os
import signal
import subprocess
import sys
import time

import pytest
from quiz_class import Instructor
from typer.testing import CliRunner

from classes import (
    EXITS_1,
    NO_PUSH,
    NO_REASON,
    OWN_WORK,
    SOLVED,
    grade_class,
    placed,
    submission,
    table,
    variant,
    zipped,
)
from hookschool import __version__
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.marking import mark_cache
from hookschool.cli import app
from hookschool.harness import UNCONFINED, File, claude_version, overlay, write_tree
from hookschool.workspace import verdict_keys
from support import COURSE, hookschool, need_sandbox, solve

EVIL = '=HYPERLINK("x") <script>alert(1)</script>'
CANVAS_ROSTER = """\
Student,ID,SIS Login ID,Section,Essay (7),Hookschool (8)
    Points Possible,,,,5.00,10.00
"Lovelace, Ada",101,ada,A,4.50,
"Müller, Jörg",102,jm,A,3.00,
"Hopper, Grace",103,gh,A,,
"Turing, Alan",104,at,A,,
"Knuth, Don",105,dk,A,,
"Noether, Emmy",106,en,A,,EX
"Absent, Abe",199,aa,A,,2.00
"""


@pytest.fixture(autouse=True)
def sandbox():
    need_sandbox()


def put(folder, files):
    write_tree(folder, {name: File(data) for name, data in files.items()})
    return folder


def test_a_messy_canvas_download(tmp_path):
    by_hand = placed(OWN_WORK, "My Stuff/hookschool-work/")
    by_hand["__MACOSX/My Stuff/._x"] = b"\0"
    by_hand |= placed(EXITS_1, "My Stuff/hookschool-work/.hookschool/backups/monday/")
    download = {
        "lovelaceada_101_9_submission.zip": submission(EXITS_1),
        "lovelaceada_101_10_final (really)-1.zip": submission(SOLVED),
        "lovelaceada_101_11_report.pdf": b"%PDF-1.7",
        "müller_jörg_LATE_102_12_Archiv.zip": zipped(by_hand),
        "hoppergrace_103_13_homework.pdf": b"%PDF-1.7",
        "turingalan_104_14_submission.zip": submission(SOLVED)[:-60],
        "knuthdon_105_15_answers": submission(NO_REASON),
        "noetheremmy_106_16_submission.zip": submission(NO_PUSH.starter),
        "stranger_900_17_s.zip": submission(variant("Pushing is", "<img src=x>"), name=EVIL),
    }
    put(tmp_path, {"submissions.zip": zipped(download), "roster.csv": CANVAS_ROSTER.encode()})
    out = tmp_path / "out"
    rows, said = grade_class(tmp_path / "submissions.zip", out, "--roster", tmp_path / "roster.csv")

    part = rows["105"]["score"]
    assert 0 < float(part) < 1
    assert {id: (row["status"], row["score"], row["late"]) for id, row in rows.items()} == {
        "101": ("graded", "1", "no"),
        "102": ("graded", "1", "yes"),
        "103": ("unreadable", "", "no"),
        "104": ("unreadable", "", "no"),
        "105": ("graded", part, "no"),
        "106": ("graded", "0", "no"),
        "199": ("missing", "", "no"),
        "900": ("graded", "1", "no"),
    }
    assert "a PDF" in rows["103"]["reason"]
    assert "cut off" in rows["104"]["reason"]
    assert "final (really)-1.zip" in rows["101"]["notes"]
    assert (rows["102"]["name"], rows["102"]["no_push"]) == ("Müller, Jörg", "1")
    versions = (rows["101"]["course_version"], rows["101"]["claude_code_version"])
    assert versions == (__version__, claude_version())
    assert rows["900"]["name"] == f"'{EVIL}"
    assert "Not on the roster" in said

    upload = table(out / "canvas-upload.csv")
    cells = {row["ID"]: row["Hookschool (8)"] for row in upload}
    assert float(cells.pop("105")) == pytest.approx(10 * float(part), abs=0.06)
    assert cells == {"101": "10", "102": "10"}

    pages = {path.name: path.read_text(encoding="utf-8") for path in out.rglob("*.html")}
    assert pages.keys() == {"class.html", *(f"{id}.html" for id in rows)}
    assert not any("<script" in page or "<img" in page for page in pages.values())
    assert "went to stdout" in pages["105.html"]
    assert "reason on the wrong stream" in pages["class.html"]
    by_name = pages["class.html"].partition('<tbody class="by-score">')[0]
    assert by_name.count("identical to the solution") == 1


def test_a_messy_moodle_download_with_a_worksheet_saved_by_excel(tmp_path):
    from_windows = {name.replace("/", "\\"): file for name, file in placed(OWN_WORK).items()}
    folder = "Zoë O'Neil_11_assignsubmission_file_"
    download = {
        f"{folder}/b.zip": submission(EXITS_1, created="2026-03-01T09:00:00+00:00"),
        f"{folder}/a.zip": submission(OWN_WORK, created="2026-03-02T09:00:00+00:00"),
        "Zoë O'Neil_11_assignsubmission_onlinetext/onlinetext.html": b"<p>Hello</p>",
        "李 明_12_assignsubmission_file_work.zip": zipped(from_windows, modes=False),
        "Sam Roe_13_assignsubmission_file/x.zip": zipped({"s.zip": submission(NO_REASON)}),
        "Eve Ng_14_assignsubmission_file/x.zip": zipped({"../../escaped": b"x", **placed(SOLVED)}),
    }
    worksheet = (
        "\ufeffIdentifier;Full name;Status;Grade;Maximum Grade;Last modified (grade);"
        "Feedback comments\r\n"
        "Participant 11;Zoë O'Neil;Submitted;;100,00;-;\r\n;;;;;;\r\n"
        "Participant 12;李 明;Submitted - 2 hours late;;100,00;-;\r\n"
        "Participant 13;Sam Roe;Submitted;;100,00;-;Good start\r\n"
        "Participant 14;Eve Ng;Submitted;;100,00;-;\r\n"
        "Participant 15;Abe;No submission;;100,00;-;\r\n\r\n"
    )
    source = put(tmp_path / "in", {**download, "grades.csv": worksheet.encode()})
    rows, _ = grade_class(source, source / "out", "--roster", source / "grades.csv")

    part = rows["13"]["score"]
    assert 0 < float(part) < 1
    assert {id: (row["status"], row["score"], row["late"]) for id, row in rows.items()} == {
        "11": ("graded", "1", "no"),
        "12": ("graded", "1", "yes"),
        "13": ("graded", part, "no"),
        "14": ("unreadable", "", "no"),
        "15": ("missing", "", "no"),
    }
    assert "unsafe path" in rows["14"]["reason"]
    assert not list(tmp_path.rglob("escaped"))
    upload = table(source / "out/moodle-upload.csv", delimiter=";")
    cells = [row["Grade"] for row in upload]
    assert float(cells.pop(2).replace(",", ".")) == pytest.approx(100 * float(part), abs=0.6)
    assert cells == ["100", "100"]
    assert {row["Last modified (grade)"] for row in upload} == {"-"}
    assert upload[2]["Feedback comments"] == "Good start"
    again, said = grade_class(source, source / "out", "--roster", source / "grades.csv")
    assert (again, "run this time: 0." in said) == (rows, True)


def test_a_rerun_grades_only_changed_answers(tmp_path, workspace):
    solve(workspace, "no_push")
    source = put(tmp_path / "in", {"ada.zip": submission(EXITS_1), "bo.zip": submission(EXITS_1)})
    workspace.root.rename(source / "cy")
    rows, said = grade_class(source, tmp_path / "out")
    assert float(rows["ada"]["score"]) == float(rows["bo"]["score"]) < 1
    assert (rows.keys(), rows["cy"]["score"]) == ({"ada", "bo", "cy"}, "1")
    assert "run this time: 2." in said

    put(source, {"bo.zip": submission(OWN_WORK)})
    rows, said = grade_class(source, tmp_path / "out")
    assert (rows["bo"]["score"], "run this time: 1." in said) == ("1", True)


@pytest.mark.parametrize("part", ["harness/a.py", "testing/a.py", "new/deep/a.txt", "errors.py"])
def test_a_mark_is_not_recalled_after_a_change_in_any_part_but_a_front_end(
    part, tmp_path, monkeypatch
):
    monkeypatch.setattr(verdict_keys, "PACKAGE", tmp_path)
    keys = []
    for changed in (part, "cli/a.py", "__pycache__/a.pyc", part):
        put(tmp_path, {changed: b"%d" % len(keys)})
        verdict_keys._code_version.cache_clear()  # as in a new process
        keys.append(mark_cache.MarkCache(tmp_path, COURSE, UNCONFINED).key(NO_PUSH, SOLVED))
    assert keys[0] == keys[1] == keys[2] != keys[3]


@pytest.mark.parametrize("option", ["--course", "--out"])
def test_a_course_or_results_that_students_could_read_are_refused(option, tmp_path, monkeypatch):
    teacher = Instructor(tmp_path)
    exposed = {"--course": teacher.course, "--out": teacher.out}[option]
    monkeypatch.setattr("hookschool.cli.grade.is_shown", lambda path: path.is_relative_to(exposed))
    words = ["grade", tmp_path / "in", "--course", teacher.course, "--out", teacher.out]
    with pytest.raises(ClassroomError, match=f"could read {exposed}"):
        CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_an_interrupted_run_resumes(tmp_path):
    answers = {f"s{n}.zip": submission(variant("Pushing is", f"Rule {n}:")) for n in range(5)}
    source, out = put(tmp_path / "in", answers), tmp_path / "out"
    command = ["grade", source, "--out", out, "--only=no_push", "--jobs=1"]
    with subprocess.Popen(
        [sys.executable, "-m", "hookschool", *command],
        # A suite that a shell started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        while first.poll() is None and not list(out.glob(".cache/*.json")):
            time.sleep(0.02)
        first.send_signal(signal.SIGINT)
    done = len(list(out.glob(".cache/*.json")))
    assert (0 < done < 5, (out / "feedback").exists()) == (True, False)
    rows, said = grade_class(source, out)
    assert [row["score"] for row in rows.values()] == ["1"] * 5
    assert f"run this time: {5 - done}." in said


def test_a_stuck_hook_costs_that_exercise_only(tmp_path):
    stuck = overlay(SOLVED, {".claude/hooks/no_push.py": "#!/bin/sh\nsleep 600\n"})
    work = submission(stuck, too_late=COURSE.find("too_late").solved)
    source = put(tmp_path / "in", {"ada.zip": work})
    rows, _ = grade_class(source, tmp_path / "out", only=["no_push", "too_late"])
    assert [rows["ada"][key] for key in ("status", "no_push", "too_late")] == ["graded", "0", "1"]
    assert "did not finish" in (tmp_path / "out/feedback/ada.html").read_text(encoding="utf-8")


def test_without_a_sandbox_it_refuses_until_told(tmp_path):
    source = put(tmp_path / "in", {"ada.zip": submission(SOLVED)})
    command = ["grade", source, "--out", tmp_path / "out", "--only=no_push"]
    env = {**os.environ, "PATH": str(tmp_path), "HOOKSCHOOL_SANDBOX": "bubblewrap"}
    refusal = hookschool(*command, env=env)
    assert (refusal.returncode, "bubblewrap: it is not installed" in refusal.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
    assert hookschool(*command, "--no-sandbox", env=env).returncode == 0
    assert table(tmp_path / "out/grades.csv")[0]["score"] == "1"
