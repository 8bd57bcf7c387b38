"""Graders in Python that were written for 0.2.0, with its guide and its helpers, still work."""

import re
from dataclasses import replace

import pytest

from hookschool.authoring.answers import answers_root, files_of, read_case
from hookschool.course import load_course
from hookschool.course.grader_file import load_exercise
from hookschool.grading import hook_settings, judging, overlay
from hookschool.harness import Runner
from support import COURSE, REPO, SETTINGS, with_python_grader

WRITTEN = REPO / "tests/course/python_graders"


@pytest.mark.parametrize(
    ("name", "near_miss", "says"),
    [
        ("no_dist_writes", "every_tool", "Narrow the matcher"),
        ("if_filter", "no_space", "rest of a word"),
        ("case_4", "if_too_narrow", "`rm -fr results` went ahead."),
        ("mcp_policy", "no_dot", "Look at server.py"),
    ],
)
def test_it_passes_the_solution_and_explains_a_near_miss(name, near_miss, says):
    entry = replace(COURSE.find(name), grader_path=WRITTEN / f"{name}.py")
    assert entry.grade(entry.solved, Runner()).status == "passed"
    files = files_of(entry, read_case(answers_root(COURSE) / name / near_miss))
    assert says in "".join(verdict.detail for verdict in entry.grade(files, Runner()).criteria)


def test_the_grader_that_course_new_wrote_works_with_its_hidden_criteria(own_course):
    entry = load_course(with_python_grader(own_course)).find("no_env_reads")
    report = entry.grade(entry.solved, Runner())
    assert (report.score, [each.hidden for each in report.criteria]) == (1, [False] * 3 + [True])


def test_the_guides_grader_mixes_code_and_cases(tmp_path):
    guide = (REPO / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
    path = tmp_path / "01_one/count.py"
    path.parent.mkdir()
    path.write_text(re.search(r"(?s)### Graders in Python.*?```python\n(.*?)```", guide)[1])
    counter = "echo >> marks; wc -l < marks > count; ! grep -q '\"pwd\"' || exit 2"
    files = overlay({}, {SETTINGS: hook_settings("PreToolUse", counter)})
    report = judging.grade("count", load_exercise(path, {}), files, {}, Runner())
    assert [verdict.credit for verdict in report.criteria] == [1, 0.5]
