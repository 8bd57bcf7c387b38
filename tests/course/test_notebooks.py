"""Each notebook against its stored outputs, and again with the solutions in place."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from hookschool.course import START_PAGE
from hookschool.harness.system.jail import jail_problem
from hookschool.notebook.kernel import REPORT_TYPE
from hookschool.workspace.cells import cell_target
from support import COURSE, REPO, solve

LESSONS = {lesson.id: lesson for lesson in COURSE.lessons}
NOTEBOOKS = [START_PAGE, *(lesson.notebook for lesson in COURSE.lessons)]


def stored(name):
    return nbformat.read(COURSE.material[name], as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def statuses(notebook):
    outputs = (output for cell in code_cells(notebook) for output in cell.outputs)
    reports = filter(None, (output.get("data", {}).get(REPORT_TYPE) for output in outputs))
    return {report["id"]: report["status"] for report in reports}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_stored_outputs_are_what_a_fresh_workspace_gives(name, workspace):
    notebook = stored(name)
    for cell in code_cells(notebook):
        assert cell.execution_count, "nbval would pass a cell that was never run"
        tags = cell.metadata.get("tags", [])
        assert "nbval" not in f"{tags} {cell.source}".lower()
        if "needs-bubblewrap" in tags and jail_problem():
            tags.append("nbval-ignore-output")
    nbformat.write(notebook, workspace.root / name)
    flags = ["--nbval", "--nbval-current-env", f"--nbval-sanitize-with={REPO}/tests/nbval.cfg"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *flags, name],
        cwd=workspace.root,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-12000:]


@pytest.mark.parametrize("name", LESSONS)
def test_run_all_keeps_the_solutions_and_every_check_passes(name, workspace):
    lesson = LESSONS[name]
    solve(workspace, name)
    notebook = nbformat.read(workspace.root / lesson.notebook, as_version=4)
    NotebookClient(notebook).execute(cwd=str(workspace.root / name))
    assert statuses(notebook) == {entry.id: "passed" for entry in lesson.entries}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_sets_each_of_its_exercises(name):
    notebook = stored(LESSONS[name].notebook)
    sources = [cell.source for cell in code_cells(notebook)]
    assert statuses(notebook) == {entry.id: "not_started" for entry in LESSONS[name].entries}
    assert any("predict(" in source for source in sources)
    for entry in LESSONS[name].entries:
        assert f'task("{entry.id}")' in sources
        assert f'hints("{entry.id}")' in sources
        for source in sources:
            folder, _, path = (cell_target(source) or "").partition("/")
            if folder == entry.id:
                assert source.partition("\n")[2].rstrip() == entry.starter[path].text.rstrip()


def test_what_the_hints_recommend_needs_no_import(workspace):
    sources = ["from hookschool.notebook import check", "assert reset and show and solution"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    assert NotebookClient(notebook).execute(cwd=str(workspace.root)).cells[1].outputs == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_stored_outputs_hold_no_path_of_the_machine_that_made_them(name):
    text = (COURSE.material[name]).read_text(encoding="utf-8")
    assert not any(path in text for path in ("site-packages", "/lib/python", "/tmp/"))
