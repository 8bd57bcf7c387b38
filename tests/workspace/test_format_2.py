"""What release 0.2.0 made opens and grades as it did, also with other recipes, starters and words.

`lessons` is a workspace in which `no_push` and the practice variant `mend_it_1` passed, and
`budget_job_1` was not begun. `homework` is Ada's, made from the handout of `hw2.toml`, and her
submission is right but for one criterion of `protect_paths`.

In `cells`, `no_push` passed from its cell, of which the saved notebook has only a draft. The cell
of `can_it_block` was edited and never run. `no_dist.py` was edited in its cell and in an editor.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from homework_class import unzipped, with_manifest
from own_course import backed_up

from classes import table
from hookschool.classroom.intake.members import Member, unpack
from hookschool.classroom.intake.submission import read_submission
from hookschool.course import load_assignment
from hookschool.workspace import Workspace, lay_out
from hookschool.workspace.cells import saved_cells
from hookschool.workspace.progress import standing_of
from hookschool.workspace.views import sync_cell
from support import COURSE, REPO, edit_file, hookschool, output_of

MADE = Path(__file__).with_name("format_2")
POINTS = {"no_reads_of": "1", "protect_paths": "1.8", "budget_job": "3", "mend_it": "4"}
OTHER_STARTER = """
import dataclasses

def with_a_new_line(plan, starter=family.starter):
    return {
        name: f"{text}# New.\\n" if isinstance(text, str) and name.endswith(".py") else text
        for name, text in starter(plan).items()
    }

family = dataclasses.replace(family, starter=with_a_new_line)
"""


@pytest.fixture
def old(tmp_path):
    output_of("tar", "-xf", MADE / "folders.tar.xz", "-C", tmp_path)
    shutil.unpack_archive(MADE / "handout.zip", tmp_path / "handout")
    marker = tmp_path / "homework/.hookschool/workspace.json"
    edit_file(marker, json.loads(marker.read_text())["assignment_path"], str(tmp_path / "handout"))
    return tmp_path


@pytest.fixture
def later(old):
    """Runs a command of a release in which every recipe, and each family's text, has changed."""
    release = old / "release"
    for name in ("src", "lessons", "graders", "solutions", "recipes"):
        shutil.copytree(REPO / name, release / name)
    shutil.copy(REPO / "course.toml", release)
    for script in release.glob("recipes/*/.claude/hooks/*.py"):
        script.write_text('"""Written afresh."""\n')
    for name in ("protect_paths", "budget_job", "mend_it"):
        family = release / f"graders/families/{name}.py"
        edit_file(family, " task=", ' task="Reworded. " + ')
        family.write_text(family.read_text() + OTHER_STARTER)
    edit_file(release / "graders/families/protect_paths.py", "by every build", "by each build")
    env = os.environ | {"PYTHONPATH": str(release / "src"), "XDG_DATA_HOME": str(old / "data")}

    def run(*words):
        result = hookschool(*words, cwd=old, env=env)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


def test_a_workspace_opens_and_upgrades_with_its_practice(old):
    def passed():
        here = Workspace.find(old / "lessons")
        assert [each.id for each in here.course.practice] == ["mend_it_1", "budget_job_1"]
        entries = (*here.course.entries, *here.course.practice)
        return {entry.id for entry in entries if standing_of(here, entry) == "passed"}

    assert passed() == {"no_push", "mend_it_1"}
    lay_out(old / "lessons", COURSE)
    assert passed() == {"no_push", "mend_it_1"}


def test_its_cells_become_views_with_all_their_work(tmp_path):
    output_of("tar", "-xf", MADE / "cells.tar.xz", "-C", tmp_path)
    here = lay_out(tmp_path, COURSE)[0]

    def save_in_lab(exercise, name):
        cells = saved_cells(here, COURSE.find(exercise))
        ((file, text),) = (cell for cell in cells if cell[0].path.name == name)
        return sync_cell(file, text, None, save=True).changed, file.read().splitlines()[-1]

    assert save_in_lab("no_push", "no_push.py") == ("file", "    exit(2)")
    assert standing_of(here, COURSE.find("no_push")) == "passed"
    assert save_in_lab("can_it_block", "answers.txt") == ("neither", "# never run")
    assert save_in_lab("no_dist_writes", "no_dist.py") == ("both", "# in an editor")
    for last_line in ("# a draft\n", "# in the cell\n"):
        assert any(text.endswith(last_line) for text in backed_up(here))


def test_a_later_release_checks_practice_and_homework(old, later):
    assert "mend_it_1: passed" in later("check", "mend_it_1", "--workspace", "lessons")
    answer = (old / "homework/homework/budget_job/agent.py").read_bytes()
    later("init", "homework")
    assert (old / "homework/homework/budget_job/agent.py").read_bytes() == answer
    assert "mend_it: passed" in later("check", "mend_it", "--workspace", "homework")


def test_a_later_release_gives_the_same_variant_from_the_handout(old, later):
    later("init", "new", "--assignment", MADE / "handout.zip", "--student", "ada")
    notebook = (old / "new/homework/homework.ipynb").read_text()
    assert "Guard generated/ and private_*" in notebook
    assert "# New." in notebook
    assert "Reworded." in later("practice", "protect_paths", "--workspace", "lessons")


def test_a_later_release_gives_the_submission_the_same_points(old, later):
    (old / "download").mkdir()
    shutil.copy(MADE / "submission.zip", old / "download/ada.zip")
    later("grade", "download", "--out", "results", "--assignment", "hw2.toml", "--no-sandbox")
    (row,) = table(old / "results/grades.csv")
    assert (row["score"], {name: row[name] for name in POINTS}) == ("9.8", POINTS)


def read(old, data):
    homework = load_assignment(old / "hw2.toml").homework()
    return read_submission(unpack(Member("ada.zip", len(data), 0, "", lambda: data)), homework)


def test_no_fingerprint_in_a_submission_chooses_its_variant(old):
    data = (MADE / "submission.zip").read_bytes()
    made_for = json.loads(unzipped(data)["hookschool-submission.json"])["made_for"]
    assignment = load_assignment(old / "hw2.toml")
    own, easier = (assignment.entry("protect_paths", student) for student in ("ada", "bob"))
    for claim, is_refused in [(easier.fingerprint, True), ("0" * 16, False)]:
        made_for["fingerprints"]["protect_paths"] = claim
        found = read(old, with_manifest(data, made_for=made_for))
        entry = found.course.find("protect_paths")
        assert entry.exercise.task == own.exercise.task
        assert bool(found.difference(entry)) == is_refused


def test_a_change_to_an_instructors_own_family_is_noticed(old):
    edit_file(old / "course/graders/families/no_reads_of.py", "*secret, public", "public, *secret")
    found = read(old, (MADE / "submission.zip").read_bytes())
    assert "comes out differently" in found.difference(found.course.find("no_reads_of"))
