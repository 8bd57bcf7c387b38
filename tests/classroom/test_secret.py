"""An assignment's secret: who gets it, what it keeps from students, and when it is lost."""

import json
import re
import shutil
from pathlib import Path

import pytest
from homework_class import ASSIGNMENT, Setter, run, unzipped, with_manifest

from classes import zipped
from hookschool.classroom import programs
from hookschool.classroom.gradescope import container
from hookschool.course import CourseError, load_assignment
from hookschool.course.handout import MANIFEST
from hookschool.workspace import Workspace, WorkspaceError
from support import COURSE, REPO, edit_file

SPLIT = "would split the class"


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Setter(tmp_path)


def release(teacher, out="hw2.zip"):
    return run("release", teacher.file, "--out", out)


def line_of(teacher, key):
    return re.search(rf"(?m)^{key} = .*\n", teacher.file.read_text())[0]


def key_in(handout):
    return json.loads(unzipped(Path(handout).read_bytes())[MANIFEST])["key"]


def solved_from(file, student="ada"):
    folder = f"{Path(file).stem}-{student}"
    run("init", folder, "--assignment", file, "--student", student, "--solved")
    run("submit", "--workspace", folder, "--out", "solved.zip")
    return Path("solved.zip").read_bytes()


def by_hand(lines=""):
    """The same assignment, as a student can write it."""
    Path("h.toml").write_text(lines + ASSIGNMENT)
    return "h.toml"


def handout_of_0_2_0(teacher, out):
    teacher.file.write_text(f'released = "0.2.0"\n{ASSIGNMENT}')
    release(teacher, out)
    Path(out).write_bytes(with_manifest(Path(out).read_bytes(), format=1))
    teacher.file.write_text(ASSIGNMENT)


def test_the_guides_order_of_commands_and_a_second_release_keep_the_variants(teacher):
    trial = solved_from(teacher.file)
    teacher.grade({"me.zip": trial})
    assert teacher.scores() == {"me": "10"}
    release(teacher)
    released = teacher.file.read_text()
    assert "!" not in release(teacher, "elsewhere/again.zip")
    assert key_in("elsewhere/again.zip") == key_in("hw2.zip")
    assert "! me" not in teacher.grade({"me.zip": trial})
    assert (teacher.scores(), teacher.file.read_text()) == ({"me": "10"}, released)


@pytest.mark.parametrize("lines", ["", 'released = "0.2.0"\n'])
def test_a_file_written_by_hand_solves_other_variants_and_is_shown(teacher, lines):
    release(teacher)
    forged = solved_from(by_hand(lines))
    assert teacher.word_of("ada").encode() not in unzipped(forged)["homework/word/word.py"]
    made_for = json.loads(unzipped(forged)["hookschool-submission.json"])["made_for"]
    with_the_key = made_for | {"key": key_in("hw2.zip")}
    real = load_assignment(teacher.file).homework("ada").made_for
    in_full = with_the_key | {"fingerprints": real.fingerprints}
    download = {
        "a.zip": forged,
        "b.zip": with_manifest(forged, made_for=with_the_key),
        "c.zip": with_manifest(forged, made_for=in_full),
    }
    said = teacher.grade(download, exit_code=1)
    assert teacher.scores() == {"a": "other_assignment", "b": "error", "c": "2"}
    assert "a: It was not made from the handout" in said
    assert "not made from the handout" in teacher.class_page()
    assert "released =" not in teacher.page("a")


def test_the_handouts_key_in_a_file_written_by_hand_shows_no_solution(teacher):
    release(teacher)
    file = by_hand(f'released = "{key_in("hw2.zip")}"\nsecret = "{key_in("hw2.zip")}"\n')
    with pytest.raises(WorkspaceError, match="--solved needs the `secret`"):
        solved_from(file)
    variant = load_assignment(Path(file)).entry("word", "ada")
    assert (variant.plan, variant.solution) == (teacher.word_of("ada"), {})


def test_no_seed_of_practice_and_no_object_in_a_workspace_has_the_solution(teacher):
    teacher.file.write_text('title = "B"\n[exercises]\nprotect_paths = 4\n')
    assert "4 points, 1 of them hidden" in release(teacher)
    run("init", "w", "--assignment", "hw2.zip", "--student", "ada")
    own, key = Workspace.find(Path("w")).course.find("protect_paths"), key_in("hw2.zip")
    assert own.solution == {}
    assert load_assignment(teacher.file).entry("protect_paths", "ada").solution
    for seed in (own.seed, f"{key}\n{own.seed}", own.seeding.for_plan(f"{own.id} {own.seed}")):
        assert COURSE.find_family(own.id).variant(seed).plan != own.plan


def test_the_secret_reaches_nothing_that_students_or_a_gradebook_get(teacher):
    said = release(teacher)
    run("init", "w", "--assignment", "hw2.zip", "--student", "ada")
    said += teacher.grade({"ada.zip": teacher.work("ada")}, "--show-hidden")
    files = [*Path("w").rglob("*"), *teacher.out.rglob("*")]
    seen = [path.read_bytes() for path in files if path.is_file()]
    seen += [said.encode(), *unzipped(Path("hw2.zip").read_bytes()).values()]
    assert load_assignment(teacher.file).seeding.secret.encode() not in b" ".join(seen)


def test_a_lost_secret_is_named_and_the_class_can_still_be_graded(teacher):
    release(teacher)
    download = {"ada.zip": teacher.work("ada")}
    teacher.file.write_text(ASSIGNMENT)
    said = teacher.grade(download, exit_code=1)
    assert (teacher.scores(), teacher.file.read_text()) == ({"ada": "error"}, ASSIGNMENT)
    assert "the secret is lost" in said
    teacher.file.write_text(re.search('released = ".*?"', said)[0] + "\n" + ASSIGNMENT)
    with pytest.raises(CourseError, match="`secret` line is lost") as refusal:
        teacher.grade(download)
    new = re.search('secret = ".*?"', str(refusal.value))[0]
    teacher.file.write_text(f"{new}\n{teacher.file.read_text()}")
    teacher.grade(download)
    assert teacher.scores() == {"ada": "10"}


def test_a_release_from_a_stale_copy_keeps_the_variants_and_says_what_is_lost(teacher):
    release(teacher)
    word = teacher.word_of("ada")
    teacher.file.write_text(ASSIGNMENT)
    assert "The secret that hw2.zip was released with is not in" in release(teacher)
    assert teacher.word_of("ada") == word


def test_two_copies_that_were_each_released_are_noticed(teacher):
    release(teacher)
    Path("other").mkdir()
    Path("other/hw2.toml").write_text(ASSIGNMENT.replace('"course"', '"../course"'))
    run("release", "other/hw2.toml", "--out", "other/hw2.zip")
    assert "released from another copy" in release(teacher, "other/hw2.zip")


@pytest.mark.parametrize(
    "command",
    [
        ("release", "hw2.toml", "--out", "new.zip"),
        ("init", "trial", "--assignment", "hw2.toml", "--student", "ada", "--solved"),
    ],
)
def test_an_assignment_that_is_out_stays_as_it_is(teacher, command):
    handout_of_0_2_0(teacher, "old.zip")
    download = {"ada.zip": teacher.work("ada")}
    run(*command)
    assert teacher.word_of("ada") == "w937439788"
    assert "! ada" not in teacher.grade(download)
    assert teacher.scores() == {"ada": "10"}


def test_a_real_handout_of_0_2_0_gains_no_hidden_criteria(teacher):
    made = REPO / "tests/workspace/format_2"
    shutil.unpack_archive(made / "folders.tar.xz", "old", filter="data")
    shutil.copy(made / "handout.zip", "old/hw2.zip")
    before = load_assignment(Path("old/hw2.toml")).homework("ada").made_for
    said = run("release", "old/hw2.toml", "--out", "old/hw2.zip")
    assert ("rest on no secret" in said, SPLIT in said, "hidden" in said) == (True, False, False)
    assert load_assignment(Path("old/hw2.toml")).homework("ada").made_for == before


def test_an_old_handout_that_release_cannot_find_takes_one_line(teacher):
    download = {"ada.zip": teacher.work("ada")}
    assert 'released = "0.2.0"' in release(teacher)
    assert 'released = "0.2.0"' in teacher.grade(download)
    edit_file(teacher.file, line_of(teacher, "released"), 'released = "0.2.0"\n')
    teacher.grade(download)
    assert teacher.scores() == {"ada": "10"}


def test_an_autograder_that_was_built_before_the_release_grades_both_kinds(teacher, monkeypatch):
    monkeypatch.setattr(programs, "REQUIRED", ())
    monkeypatch.setattr(container, "OWN_COURSE", teacher.course)
    without_a_key = teacher.work("ada")
    run("gradescope", "autograder.zip", "--assignment", teacher.file)
    shutil.unpack_archive("autograder.zip", "root/source")
    Path("root/submission_metadata.json").write_text("{}")
    release(teacher)

    def graded(work):
        Path("work.zip").write_bytes(work)
        shutil.unpack_archive("work.zip", "root/submission")
        results = container.results_for(Path("root"))
        return results["score"], "Handout" in [test["name"] for test in results["tests"]]

    assert graded(teacher.work("ada")) == (10, False)
    assert graded(without_a_key) == (10, True)
    shutil.copy(teacher.file, "root/source/assignment.toml")
    assert graded(without_a_key) == (0, True)


def test_other_work_for_an_assignment_without_families_is_graded_and_shown(teacher):
    edit_file(teacher.file, "word = 8", "")
    release(teacher)
    said = teacher.grade({"bob.zip": zipped({"01_letters/one/letters.txt": b"abcd"})})
    assert (teacher.scores(), "not made from this file's handout" in said) == ({"bob": "2"}, True)


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        ("hw2.toml", "word = 8", "word = 5", ""),
        ("course/graders/families/word.py", "Write `", "Please write `", ""),
        ("hw2.toml", "Homework 2", "Homework II", 'add `id = "homework 2"`'),
        ("hw2.toml", "word = 8", "word = 8\ntwo = 1", "`two` is not in that handout"),
        (
            "course/graders/spelling.py",
            "pick.between(0, 10**9)",
            "max(pick.between(0, 10**9), 5 * 10**7)",
            "variants of `word` now come out differently",
        ),
    ],
)
def test_release_says_which_change_would_split_the_class(teacher, name, old, new, says):
    release(teacher)
    edit_file(Path(name), old, new)
    said = release(teacher)
    assert (SPLIT in said, says in said) == (bool(says), True)


def test_release_names_a_family_with_too_few_variants(teacher):
    edit_file(teacher.course / "graders/spelling.py", "10**9", "5")
    assert "`word` has too few variants for a class: 120 students would get about 6" in release(
        teacher
    )
    points = "".join(f"{family.id} = 1\n" for family in COURSE.families)
    teacher.file.write_text(f'title = "B"\n[exercises]\n{points}')
    assert "too few" not in release(teacher, "b.zip")


def test_the_file_keeps_its_bytes_its_mode_and_its_link(teacher):
    data = b"\xef\xbb\xbf# Mine\r\n" + ASSIGNMENT.replace("\n", "\r\n").encode()
    teacher.file.write_bytes(data)
    teacher.file.chmod(0o600)
    Path("link.toml").symlink_to(teacher.file)
    run("release", "link.toml", "--out", "hw2.zip")
    assert re.sub(rb"(secret|released) = .*\r\n", b"", teacher.file.read_bytes()) == data
    assert (teacher.file.stat().st_mode & 0o777, Path("link.toml").is_symlink()) == (0o600, True)
    assert load_assignment(teacher.file).seeding.key == key_in("hw2.zip")
