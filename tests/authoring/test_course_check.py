"""`course check` finds each kind of fault. tests/test_guide.py shows that it passes a sound course.

The grader here reads a text file, so that no proof needs Claude Code.
"""

import json
import shutil

import pytest
from typer.testing import CliRunner

from hookschool.authoring import new_course, notebook_proofs, plan, prove, storing_proof
from hookschool.cli import app
from hookschool.course import CourseError, load_course
from hookschool.harness import overlay, write_tree
from support import edit_file

GRADER = "graders/01_secrets/no_env_reads.py"
NOTEBOOK = "01_secrets/01_secrets.ipynb"
ANSWERS = "tests/answers/no_env_reads"
FILES = {
    GRADER: """from hookschool.grading import Exercise
exercise = Exercise("Words", "Write a and b.", ["A hint."])
@exercise.passes_when("first letter")
def first(attempt):
    assert "a" in attempt.text("words"), "No a."
@exercise.passes_when("second letter")
def second(attempt):
    assert "b" in attempt.text("words"), "No b."
""",
    "solutions/01_secrets/no_env_reads/words": "a b",
    f"{ANSWERS}/right/words": "b a",
    f"{ANSWERS}/right/case.toml": "",
    f"{ANSWERS}/only_a/words": "a",
    f"{ANSWERS}/only_a/case.toml": 'fails = "second"\nsays = ["No b"]\nleast = 0.5\nmost = 0.5',
    f"{ANSWERS}/only_b/words": "b",
    f"{ANSWERS}/only_b/case.toml": 'fails = "first"\nsays = ["No a"]',
}


@pytest.fixture
def folder(own_course):
    shutil.rmtree(own_course / ANSWERS)
    shutil.rmtree(own_course / "graders/01_secrets/hidden")
    (own_course / GRADER).with_suffix(".toml").unlink()
    write_tree(own_course, overlay({}, FILES))
    return own_course


def check_exercise(folder):
    result = CliRunner().invoke(app, ["course", "check", str(folder), "no_env_reads"])
    return result.exit_code, result.output


def test_a_sound_exercise_exits_0(folder):
    code, shown = check_exercise(folder)
    assert (code, shown.splitlines()[-1]) == (0, "Proofs: 7 hold.")


@pytest.mark.parametrize(
    ("name", "old", "new", "code", "says"),
    [
        (GRADER, '"a" in', '"" in', 1, "It scores 0.50. Mark a criterion"),
        (GRADER, '["A hint."]', "[]", 1, "It needs a hint."),
        (GRADER, '"b" in', "{}[1] in", 2, 'no_env_reads.py", line 8, in second'),
        (GRADER, '"Words"', "1 / 0", 2, 'no_env_reads.py", line 2, in <module>'),
        ("solutions/01_secrets/no_env_reads/words", "b", "", 1, "✗ no_env_reads: the solution"),
        (f"{ANSWERS}/right/words", "b", "", 1, "It should pass"),
        (f"{ANSWERS}/only_a/words", "a", "a b", 1, "It should fail the criterion 'second letter'"),
        (f"{ANSWERS}/only_a/case.toml", "No b", "No c", 1, "does not say 'No c'"),
        (f"{ANSWERS}/only_a/case.toml", "least = 0.5", "least = 0.6", 1, "It scores 0.500"),
        (f"{ANSWERS}/only_a/case.toml", "0.5\nmost = 0.5", "0\nmost = 0.4", 1, "from 0 to 0.4"),
        (f"{ANSWERS}/only_a/case.toml", "second", "letter", 2, "case.toml:1: `fails` has to"),
        (f"{ANSWERS}/only_a/case.toml", "least", "lest", 2, "case.toml:3: There is no key"),
        (f"{ANSWERS}/only_b/case.toml", 'fails = "first"', "", 1, "It needs two near misses"),
        (f"{ANSWERS}/right/case.toml", "", 'remove = ["word"]', 2, "Did you mean `words`?"),
        (f"{ANSWERS}/right/case.toml", "", 'needs = ["no-such"]', 0, "6 hold, 1 skipped"),
        (f"lessons/{NOTEBOOK}", '"hints(', '"print(', 1, 'needs a cell `hints("no_env_reads")`'),
        (f"lessons/{NOTEBOOK}", "no_env.py", "typo.py", 1, "the starter has no such file"),
        (f"lessons/{NOTEBOOK}", '"cells": [', '"cells": [,', 2, "01_secrets.ipynb:2: "),
    ],
)
def test_a_fault_is_found(folder, name, old, new, code, says):
    edit_file(folder / name, old, new)
    exit_code, shown = check_exercise(folder)
    assert says in shown
    assert exit_code == code


def test_files_that_nothing_uses_are_found(folder):
    (folder / ANSWERS / "right/case.toml").unlink()
    assert "right has no case.toml" in check_exercise(folder)[1]
    strays = ["graders/01_secrets/forgotten.py", "tests/answers/typo/a/case.toml"]
    write_tree(folder, overlay({}, dict.fromkeys([*strays, "graders/shared.py"], "")))
    (result,) = prove([each for each in plan(load_course(folder)) if each.subject == "mine"])
    assert result.detail.startswith(f"Nothing uses {strays[0]}, tests/answers/typo.")


def test_what_is_planned(folder):
    def subjects(*names):
        return {proof.subject for proof in plan(load_course(folder), names)}

    edit_file(folder / "course.toml", '["01_secrets"]', '["01_secrets", "02_logging"]')
    assert subjects("1") - subjects("no_env_reads") == {NOTEBOOK}
    assert subjects() - subjects("01_secrets", "no_reads_of") == {"mine"}
    assert subjects("2") == set()


def test_stored_outputs_have_the_starter_filled_in_and_must_stay_current(folder):
    def fresh():
        (result,) = prove(notebook_proofs(load_course(folder), NOTEBOOK)[:1])
        return result.status, result.detail

    path = folder / "lessons" / NOTEBOOK
    edit_file(path, '"play(', '"task(str(42)) # ')
    status, detail = fresh()  # an error that the kernel shows without a traceback
    assert (status, "no exercise called '42'" in detail) == ("failed", True)

    edit_file(path, "task(str(42))", "6 * 7")
    (stored,) = prove([storing_proof(load_course(folder), NOTEBOOK)])
    assert stored.status == "passed", stored.detail
    saves = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    assert any(each.startswith("%%save") and "import json" in each for each in saves)

    edit_file(path, '"42"', '"43"')
    status, detail = fresh()
    assert (status, "1 failed" in detail, "--store-outputs" in detail) == ("failed", True, True)

    edit_file(folder / "lessons/01_secrets/no_env_reads/.claude/hooks/no_env.py", "If", "When")
    assert "older than the cell `%%save" in fresh()[1]


@pytest.mark.parametrize(
    ("name", "id"), [("Hooks 101", "hooks-101"), ("2025", "course-2025"), ("课", "course")]
)
def test_a_new_course_is_named_after_its_folder_and_overwrites_nothing(tmp_path, name, id):
    new_course(tmp_path / name)
    assert load_course(tmp_path / name).id == id
    with pytest.raises(CourseError, match="already in use"):
        new_course(tmp_path / name)


def test_a_question_that_the_course_lacks_is_found(folder):
    edit_file(folder / "lessons" / NOTEBOOK, "cat_the_key", "cat_the_keys")
    for result in prove(notebook_proofs(load_course(folder), NOTEBOOK)):
        assert result.status == "failed"
        assert "Did you mean `cat_the_key`?" in result.detail
