"""Every grader against its starter, its solution and the cases in tests/answers.

A case is a folder of files with a case.toml; docs/adding-an-exercise.md lists its keys.
"""

import tomllib

import pytest

from hookschool.harness import File, overlay, read_tree
from hookschool.render.text import report_text
from support import COURSE, REPO, grade, need_program

ANSWERS = REPO / "tests" / "answers"
NAMES = [entry.id for entry in COURSE.entries]
CASES = {
    f"{path.parts[-3]}/{path.parts[-2]}": tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(ANSWERS.glob("*/*/case.toml"))
}
KEYS = {"about", "base", "crlf", "fails", "least", "most", "needs", "remove", "says"}


def changes_of(name):
    case, entry = CASES[name], COURSE.find(name.partition("/")[0])
    base = entry.starter if case.get("base") == "starter" else entry.solved
    files = overlay(base, read_tree(ANSWERS / name))
    windows = {
        path: File(files[path].data.replace(b"\n", b"\r\n"), files[path].executable)
        for path in case.get("crlf", [])
    }
    return files, windows, dict.fromkeys(["case.toml", *case.get("remove", [])])


@pytest.mark.parametrize("name", NAMES)
def test_an_answer_that_does_nothing_fails_and_earns_nothing(name):
    report = grade(name, {"notes.txt": "Nothing else has changed.\n"})
    assert (report.status, report.score) == ("failed", 0), report_text(report)


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes(name):
    report = grade(name, COURSE.find(name).solution)
    assert (report.status, report.score) == ("passed", 1), report_text(report)


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    case = CASES[name]
    assert case.keys() <= KEYS
    for program in case.get("needs", []):
        need_program(program)
    report = grade(name.partition("/")[0], *changes_of(name))
    shown = report_text(report)
    assert case.get("least", 0) <= round(report.score, 9) <= case.get("most", 1), shown
    if "fails" not in case:
        assert report.status == "passed", shown
        assert all(words in shown for words in case.get("says", [])), shown
        return
    assert report.status == "failed", shown
    assert report.score < 1, shown
    (verdict,) = [each for each in report.criteria if case["fails"] in each.text]
    assert not verdict.passed, shown
    assert case["says"]
    for words in case["says"]:
        assert words in verdict.detail, shown


@pytest.mark.parametrize("name", NAMES)
def test_an_exercise_comes_complete(name):
    cases = [case for path, case in CASES.items() if path.startswith(f"{name}/")]
    assert sum("fails" not in case for case in cases) >= 1, "needs another right answer"
    assert sum("fails" in case for case in cases) >= 2, "needs two near misses"
    assert len(COURSE.find(name).exercise.hints) in (2, 3)


def test_every_grader_is_in_a_lesson():
    graders = {path.stem for path in (REPO / "graders").glob("*/*.py")}
    assert graders == set(NAMES)
