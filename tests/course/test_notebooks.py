"""Each notebook as `course check` proves it, and the built-in course's own rules for them."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from hookschool.authoring import notebook_proofs
from hookschool.course import START_PAGE
from support import COURSE, expect_proved, proof_id

NOTEBOOKS = [START_PAGE, *(lesson.notebook for lesson in COURSE.lessons)]
PROOFS = [proof for name in NOTEBOOKS for proof in notebook_proofs(COURSE, name)]


def code_cells(name):
    notebook = nbformat.read(COURSE.material[name], as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize("proof", PROOFS, ids=proof_id)
def test_notebook(proof):
    expect_proved(proof)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_output_is_stored_compared_and_free_of_this_machines_paths(name):
    for cell in code_cells(name):
        assert cell.execution_count
        assert "nbval" not in f"{cell.metadata.get('tags')} {cell.source}".lower()
    text = COURSE.material[name].read_text(encoding="utf-8")
    assert not any(path in text for path in ("site-packages", "/lib/python", "/tmp/"))


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.id)
def test_a_lesson_asks_for_a_prediction_and_can_be_borrowed_alone(lesson):
    code = "\n".join(cell.source for cell in code_cells(lesson.notebook))
    assert "predict(" in code
    others = [entry.id for entry in COURSE.entries if entry not in lesson.entries]
    assert not re.findall(rf"""\w\(\s*["'](?:{"|".join(others)})["'/]|\.\./\d\d_""", code)


def test_what_the_hints_recommend_needs_no_import(workspace):
    sources = ["from hookschool.notebook import check", "assert reset and show and solution"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    assert NotebookClient(notebook).execute(cwd=str(workspace.root)).cells[1].outputs == []
