"""Reading a submission, however it arrives."""

import io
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
from support import COURSE

MARKER = {".hookschool/workspace.json": b'{"format": 1, "made_by": "0.1.0"}'}


def opened(data):
    return read_submission(unpack(Member("upload.zip", len(data), 0, "", lambda: data)), COURSE)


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


BAD = {
    "unsafe path": lambda: zipped({"/tmp/x": b""}),
    "50000 files": lambda: b"PK\x01\x02" * 50_001,
    "answers are over": lambda: zipped(
        {f"{e.id}/{n}": bytes(2**21) for e in COURSE.entries[:11] for n in range(5)}
    ),
    "no exercise folder": lambda: zipped({"essay.txt": b"Hooks are good."}),
    "newer hookschool": lambda: submission(SOLVED, version=99),
    "twice": lambda: zipped(placed(SOLVED, "a/") | placed(EXITS_1, "b/")),
    "it is empty": lambda: b"",
}


@pytest.mark.parametrize("words", BAD)
def test_a_bad_upload_is_refused_with_its_cause(words):
    with pytest.raises(Unreadable, match=words):
        opened(BAD[words]())


def test_a_huge_upload_is_refused_unread():
    with pytest.raises(Unreadable, match="limit of 200 MB"):
        unpack(Member("upload.zip", 201 * 2**20, 0, "", lambda: pytest.fail("It was read.")))


def with_links(data, *names):
    packed = io.BytesIO(data)
    with zipfile.ZipFile(packed, "a") as archive:
        for name in names:
            info = zipfile.ZipInfo(name)
            info.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(info, "elsewhere")
    return packed.getvalue()


def test_an_excess_costs_only_its_exercise():
    files = {"too_late/big": bytes(3 * 2**20), "log_bash/a": b"", "log_bash/a/b": b""}
    files |= {f"cap_cost/{number}": b"" for number in range(501)} | {"cap_turns/a\nb": b""}
    found = opened(with_links(zipped(placed(SOLVED) | files), "who_wins/answers.txt"))
    assert found.answers == {"no_push": SOLVED}
    causes = {"too_late": "2 MB a file", "log_bash": "also a file", "cap_cost": "500 files"}
    causes |= {"cap_turns": "Rename", "who_wins": "a link"}
    assert found.refused.keys() == causes.keys()
    assert all(words in found.refused[name] for name, words in causes.items())


def test_what_lies_outside_the_exercises_counts_towards_nothing():
    environment = {f"env/lib/{number}.py": b"" for number in range(5001)}
    data = zipped({**placed(SOLVED), **MARKER, **environment, "film.mp4": bytes(2**23)})
    found = opened(with_links(data, "env/bin/python", f"{NO_PUSH.folder}/.#notes.md"))
    assert (found.answers, found.refused) == ({"no_push": SOLVED}, {})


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
