"""An optional exercise is marked as one, and holds nobody up."""

from typer.testing import CliRunner

from hookschool.cli import app
from hookschool.course import load_course
from hookschool.grading import Report
from hookschool.harness import write_tree
from hookschool.notebook import progress
from hookschool.workspace import lay_out, next_entry
from hookschool.workspace.progress import record
from support import edit_file


def mark_as_passed(workspace, entry):
    write_tree(workspace.root / entry.folder, entry.solution)
    record(workspace, workspace.files(entry), Report(entry.id, "", "passed", ()))


def test_an_optional_exercise_is_marked_and_comes_last(own_course, tmp_path, monkeypatch):
    listed = '["no_env_reads", "no_push"]\noptional = ["no_env_reads"]\noptional_minutes = 5'
    edit_file(own_course / "lessons/01_secrets/lesson.toml", '["no_env_reads"]', listed)
    workspace = lay_out(tmp_path / "work", load_course(own_course))[0]
    monkeypatch.chdir(workspace.root)

    lines = CliRunner().invoke(app, ["progress"]).output.splitlines()
    assert lines[0].endswith("(10 minutes, and 5 more for the optional exercise)")
    assert [line.split()[1] for line in lines if line.endswith("(optional)")] == ["no_env_reads"]
    assert lines[-1].startswith("Next: no_push")
    page = progress().html
    assert "+5 optional" in page
    assert "no_env_reads <i>(optional)" in page
    assert page.count("(optional)") == 1

    optional, required = workspace.course.entries
    mark_as_passed(workspace, required)
    assert next_entry(workspace) == optional
    mark_as_passed(workspace, optional)
    assert next_entry(workspace) is None
