"""Practice adds variants that behave as exercises do, and that count towards nothing."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from hookschool.classroom.student.handing_in import pack_workspace
from hookschool.cli import app
from hookschool.course import CourseError, UnknownName
from hookschool.course.contents import PRACTICE_PAGE
from hookschool.harness import write_tree
from hookschool.workspace import Workspace, WorkspaceError, journal, lay_out, standings
from hookschool.workspace.practice import add_variant, looking_ahead, neediest_family
from hookschool.workspace.variants import note_path
from support import COURSE, edit_file, solve

FAMILY = COURSE.find_family("protect_paths")
SCRIPT = ".claude/hooks/protect.py"


def command(workspace, *words):
    options = ["--workspace", str(workspace.root)]
    return CliRunner().invoke(app, [*words, *options], catch_exceptions=False)


def reopened(workspace):
    return Workspace.find(workspace.root)


def test_each_command_works_on_a_variant(workspace):
    shown = command(workspace, "practice", "protect_paths").output
    (variant,) = reopened(workspace).course.practice
    assert f"protect_paths_1: {variant.exercise.title}" in shown
    assert command(workspace, "practice", "protect_paths_1").output == shown
    assert variant.exercise.hints[0] in command(workspace, "hint", variant.id).output
    assert variant.plan.owner in command(workspace, "solution", variant.id).output

    write_tree(workspace.root / variant.folder, variant.solution)
    assert command(workspace, "check", "practice/protect_paths_1/").exit_code == 0
    progress = command(workspace, "progress").output
    assert "✓ protect_paths_1" in progress
    assert f"0 of {len(COURSE.entries)} passed" in progress

    command(workspace, "reset", variant.id)
    assert workspace.files(variant) == variant.starter
    assert any(workspace.backups.glob(f"*/{variant.folder}/{SCRIPT}"))


def test_it_survives_init_and_is_neither_packed_nor_counted(workspace, tmp_path):
    variant = add_variant(workspace, FAMILY)
    write_tree(workspace.root / variant.folder, variant.solution)
    lay_out(workspace.root, COURSE)
    here = reopened(workspace)
    assert here.files(here.course.find(variant.id)) == variant.solved
    assert tuple(standings(here)) == here.course.select([]) == COURSE.entries
    packed = pack_workspace(here, tmp_path / "out.zip")
    assert (packed.entries, packed.left_out) == ([], [])
    with zipfile.ZipFile(packed.path) as archive:
        assert not [name for name in archive.namelist() if "protect" in name]


def test_variants_are_fresh_and_never_take_a_folder_that_is_in_use(workspace):
    mine = workspace.root / "practice/protect_paths_2/mine.txt"
    mine.parent.mkdir()
    mine.write_text("Mine.")
    with ThreadPoolExecutor(3) as pool:
        added = list(pool.map(lambda _: add_variant(workspace, FAMILY), range(3)))
    assert {variant.id[-1] for variant in added} == {"1", "3", "4"}
    assert len({variant.seed for variant in added}) == 3
    assert list(mine.parent.iterdir()) == [mine]


def test_a_familys_name_stands_for_its_newest_variant(workspace):
    with pytest.raises(UnknownName, match="hookschool practice protect_paths"):
        workspace.course.find("protect_paths")
    newest = [add_variant(workspace, FAMILY) for _ in range(11)][-1]
    assert reopened(workspace).course.find("protect_paths").id == newest.id == "protect_paths_11"
    with pytest.raises(UnknownName, match=r"Did you mean protect_paths\?"):
        command(workspace, "practice", "protect_path")


def test_a_variant_that_a_release_has_changed_is_not_checked(workspace):
    variant = add_variant(workspace, FAMILY)
    edit_file(note_path(workspace.root, variant.id), variant.fingerprint, "plan-of-an-earlier-draw")
    with pytest.raises(CourseError, match="has changed since protect_paths_1 was made"):
        command(workspace, "check", variant.id)
    assert workspace.files(variant) == variant.starter


@pytest.mark.parametrize("note", ["", "[]", '{"format": 2}', '{"format": 1, "family": "gone"}'])
def test_a_note_that_cannot_be_used_stops_nothing_else(workspace, note):
    note_path(workspace.root, add_variant(workspace, FAMILY).id).write_text(note)
    assert reopened(workspace).course.practice == ()
    assert add_variant(workspace, FAMILY).id == "protect_paths_2"


def test_the_topic_follows_the_mistakes_until_they_are_made_good(workspace):
    names = ("protect_paths", "ban_commands", "mend_it")
    here = replace(
        workspace, course=replace(COURSE, families=tuple(map(COURSE.find_family, names)))
    )

    def after(exercise, status, *mistakes):
        journal.append(here, "check", exercise=exercise, status=status, mistakes=mistakes)
        family, count = neediest_family(here)
        return family.id, count

    assert after("json_deny", "not_started") == ("ban_commands", 0)
    assert after("if_filter", "failed", "one", "two") == ("protect_paths", 2)
    assert after("case_1", "failed") == ("protect_paths", 2)
    variant = add_variant(here, FAMILY)
    assert after(variant.id, "failed") == ("protect_paths", 3)
    assert after(variant.id, "passed") == ("mend_it", 1)
    assert after("if_filter", "failed", "one", "two") == ("protect_paths", 2)
    assert after(variant.id, "passed") == ("protect_paths", 2)


def test_a_beginner_gets_the_first_lessons_topic(workspace):
    assert COURSE.lessons[0].id in neediest_family(workspace)[0].family.lessons


# Every family needs more than lesson 1 teaches.
@pytest.mark.parametrize("lesson", COURSE.parts[0].lessons[1:], ids=lambda lesson: lesson.id)
def test_a_core_lesson_ends_by_offering_a_family(lesson):
    ending = nbformat.read(COURSE.material[lesson.notebook], as_version=4).cells[-1].source
    assert f"(../{PRACTICE_PAGE}), pick `" in ending


def test_a_course_without_families_says_so(workspace):
    course = replace(COURSE, families=())
    assert PRACTICE_PAGE not in course.material
    with pytest.raises(WorkspaceError, match="has no practice"):
        neediest_family(replace(workspace, course=course))


def test_run_all_adds_the_first_variant_and_no_other(workspace):
    path = workspace.root / PRACTICE_PAGE
    notebook = nbformat.read(path, as_version=4)
    edit = "from pathlib import Path\nnext(Path().glob('*/.claude/hooks/*')).write_text('Mine.')"
    again = notebook.cells[1].source
    notebook.cells += map(nbformat.v4.new_code_cell, [edit, again])
    ran = NotebookClient(notebook).execute(cwd=str(path.parent))
    (variant,) = reopened(workspace).course.practice
    assert variant.exercise.title in ran.cells[-1].outputs[0].data["text/plain"]
    assert "Mine." in [file.text for file in workspace.files(variant).values()]


@pytest.mark.parametrize("begun", ["log_bash", "no_push", "json_deny"])
def test_faults_come_from_the_lessons_reached(workspace, begun):
    solve(workspace, begun)
    reached = COURSE.find(begun).lesson_id
    variants = [add_variant(workspace, COURSE.find_family("mend_it")) for _ in range(5)]
    assert max(lesson for variant in variants for lesson in variant.draws_on) <= reached
    assert not any(variant.plan.job.recipe == "test-gate" for variant in variants)
    assert len({variant.fingerprint for variant in variants}) == 5
    assert not looking_ahead(workspace, variants[0])


def test_a_beginner_gets_the_easiest_fault_and_is_told_what_it_needs(workspace):
    shown = command(workspace, "practice", "mend_it").output
    assert "Mend the audit log" in shown
    assert 'the lesson "Logging what happens", which you have not begun' in shown


def test_a_variant_draws_only_on_lessons_that_exist():
    variants = map(COURSE.find_family("mend_it").variant, range(300))
    named = {lesson for variant in variants for lesson in variant.draws_on}
    assert named <= {lesson.id for lesson in COURSE.lessons}
