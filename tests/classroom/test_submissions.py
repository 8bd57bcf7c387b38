"""Packing a submission, and reading one back however it arrives."""

import json
import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classes import EXITS_1, GUARD, NO_PUSH, SOLVED, placed, submission, zipped
from hookschool.classroom.intake.download import students_in
from hookschool.classroom.intake.members import Member, Unreadable, unpack
from hookschool.classroom.intake.submission import read_submission
from hookschool.harness import File, overlay, write_tree
from hookschool.notebook.hand_in import submit_button
from support import COURSE, hookschool, solve

MARKER = {".hookschool/workspace.json": b'{"format": 1, "made_by": "0.1.0"}'}


def opened(data):
    return read_submission(unpack(Member("upload.zip", len(data), 0, "", lambda: data)), COURSE)


def test_submit_packs_only_answers_and_scores_the_zip(workspace, tmp_path):
    solve(workspace, "no_push")
    litter = [".claude/hook-log.txt", "debug.log", ".ipynb_checkpoints/a.py"]
    litter += ["home/.claude/projects/p/s.jsonl", "home/.claude/.credentials.json"]
    write_tree(workspace.root / NO_PUSH.folder, dict.fromkeys(litter, File(b"x")))
    out = tmp_path / "ada.zip"
    result = hookschool("submit", "--out", out, "--name", "Ada", cwd=workspace.root)
    assert (result.returncode, "Score: 1 of 46" in result.stdout) == (0, True), result.stderr
    with zipfile.ZipFile(out) as archive:
        assert set(archive.namelist()) == {"hookschool-submission.json", *placed(SOLVED)}
        assert archive.getinfo(f"{NO_PUSH.folder}/{GUARD}").external_attr >> 16 & 0o100
        manifest = json.loads(archive.read("hookschool-submission.json"))
    assert (manifest["format"], manifest["name"]) == (1, "Ada")
    assert opened(out.read_bytes()).answers == {"no_push": SOLVED}


def test_submit_overwrites_nothing_but_a_submission(workspace):
    notebook = workspace.root / "start.ipynb"
    before = notebook.read_bytes()
    assert hookschool("submit", "--out", notebook, cwd=workspace.root).returncode == 2
    assert notebook.read_bytes() == before


def test_the_button_packs_and_shows_the_score(workspace, monkeypatch):
    solve(workspace, "no_push")
    monkeypatch.chdir(workspace.root)
    controls, picture = submit_button().widget.children
    controls.children[0].value = "Ada"
    controls.children[1].click()
    assert "Score: 1 of" in picture.value
    assert opened((workspace.root / "submission.zip").read_bytes()).name == "Ada"


@pytest.mark.parametrize(
    "files",
    [
        placed(SOLVED),
        {f"no_push/{name}": file for name, file in SOLVED.items()},
        {f"No_Push/{name}": file for name, file in SOLVED.items()},
        placed(SOLVED, "too_late/"),
        {**placed(SOLVED), **MARKER, "submission.zip": submission(EXITS_1)},
        {
            **placed(SOLVED, "clone/hookschool-work/"),
            **{f"clone/hookschool-work/{name}": data for name, data in MARKER.items()},
            **placed(EXITS_1, "clone/lessons/"),
            **placed(EXITS_1, "clone/solutions/"),
        },
    ],
    ids=["bare", "one folder", "letter case", "named top", "with an old zip", "whole clone"],
)
def test_work_zipped_by_hand_is_found(files):
    assert opened(zipped(files)).answers == {"no_push": SOLVED}


def test_a_missing_run_bit_stays_missing():
    forgot = overlay(SOLVED, {GUARD: File(SOLVED[GUARD].data)})
    assert opened(submission(forgot)).answers["no_push"] == forgot


def with_a_link(path):
    with zipfile.ZipFile(path, "w") as archive:
        info = zipfile.ZipInfo(f"{NO_PUSH.folder}/{GUARD}")
        info.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(info, "elsewhere")
    return path.read_bytes()


BAD = {
    "a link": with_a_link,
    "unsafe path": lambda _: zipped({"/tmp/x": b""}),
    "is also a file": lambda _: zipped({"no_push/a": b"", "no_push/a/b": b""}),
    "5000 files": lambda _: zipped({str(number): b"" for number in range(5001)}),
    "unpacks to over": lambda _: zipped({"zeros": bytes(101 * 2**20)}),
    "limit of 20 MB": lambda _: bytes(21 * 2**20),
    "no exercise folder": lambda _: zipped({"essay.txt": b"Hooks are good."}),
    "newer hookschool": lambda _: submission(SOLVED, version=2),
    "twice": lambda _: zipped(placed(SOLVED, "a/") | placed(EXITS_1, "b/")),
    "it is empty": lambda _: b"",
}


@pytest.mark.parametrize("words", BAD)
def test_a_bad_upload_is_refused_with_its_cause(words, tmp_path):
    with pytest.raises(Unreadable, match=words):
        opened(BAD[words](tmp_path / "a.zip"))


def test_an_excess_costs_only_its_exercise():
    found = opened(zipped({**placed(SOLVED), "too_late/big": bytes(3 * 2**20)}))
    assert found.answers == {"no_push": SOLVED}
    assert "over the limit" in found.refused["too_late"]


def test_a_manifest_that_names_no_course_is_of_the_built_in_one():
    assert opened(submission(SOLVED)).course_id == COURSE.id


GOOD = submission(SOLVED)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, len(GOOD) - 1), st.integers(0, 255), st.booleans())
def test_a_damaged_zip_is_read_or_refused_and_never_crashes(at, byte, cut):
    damaged = GOOD[:at] if cut else GOOD[:at] + bytes([byte]) + GOOD[at + 1 :]
    try:
        outcome = set(opened(damaged).answers)
    except Unreadable as problem:
        outcome = str(problem)
    assert outcome in ({"no_push"}, set()) or outcome.endswith(".")


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["ada_2026_12_31.zip", "bo_2026_12_30.zip"], ["ada_2026_12_31", "bo_2026_12_30"]),
        (["ada_1_5_x.zip", "bo_1_5_x.zip"], ["ada_1_5_x", "bo_1_5_x"]),
        (["student-1.zip", "student-2.zip", ".DS_Store"], ["student-1", "student-2"]),
        (["LATE_anon_aB3x_4_s.zip", "de_la_cruz_77_text.html"], ["aB3x", "77"]),
        (["ada_7_8_hw_1_2_final.zip"], ["7"]),
        (["all/ada_7_8_s.zip", "all/bo_9_10_s.zip"], ["7", "9"]),
        (["Participant_31_assignsubmission_file_/s.zip"], ["31"]),
        (["ada/s.zip"], ["ada"]),
    ],
)
def test_who_handed_in_what(names, ids, tmp_path):
    write_tree(tmp_path, dict.fromkeys(names, File(GOOD)))
    with students_in(tmp_path, COURSE) as students:
        assert [student.id for student in students] == ids


@pytest.mark.parametrize("later", [GOOD[:-60], zipped(placed(SOLVED))], ids=["cut off", "by hand"])
def test_a_later_upload_without_a_manifest_is_still_the_latest(later, tmp_path):
    folder = tmp_path / "Ada_11_assignsubmission_file"
    write_tree(folder, {"b.zip": File(GOOD), "a.zip": File(later)})
    os.utime(folder / "b.zip", (1_000_000_000, 1_000_000_000))
    with students_in(tmp_path, COURSE) as (student,):
        assert student.latest(COURSE).label == "a.zip"
