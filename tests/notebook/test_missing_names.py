"""What a cell says when it needs a name that its kernel lacks."""

import nbformat
from nbclient import NotebookClient


def test_only_a_name_that_the_course_can_explain_loses_its_traceback(workspace):
    sources = ["%load_ext hookschool.notebook", "check(no_push)", "check(3)", "nonsense"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(workspace.root / "03_blocking"))
    (unquoted,), (lesson,), (unknown,) = (cell.outputs for cell in notebook.cells[1:])
    assert 'goes in quotes: "no_push"' in unquoted.text
    assert "03_blocking is a lesson" in lesson.text
    assert unknown.ename == "NameError"
