"""What a cell says when it needs a name that its kernel lacks."""

import symtable
from collections import Counter

import nbformat
import pytest
from nbclient import NotebookClient

from hookschool.workspace import learners_notebook
from hookschool.workspace.notebooks import source_of, target_of
from support import COURSE


def test_only_a_name_that_the_course_can_explain_loses_its_traceback(workspace):
    sources = ["%load_ext hookschool.notebook", "check(no_push)", "check(3)", "nonsense"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(workspace.root / "03_blocking"))
    (unquoted,), (lesson,), (unknown,) = (cell.outputs for cell in notebook.cells[1:])
    assert 'goes in quotes: "no_push"' in unquoted.text
    assert "03_blocking is a lesson" in lesson.text
    assert unknown.ename == "NameError"


def test_a_cell_that_is_run_first_finds_its_demo_or_names_the_cell_to_run(workspace):
    sources = ["%load_ext hookschool.notebook", 'show("demo", "agent.py")', "run_with()"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(workspace.root / "05_sdk_budgets"))
    (demo,), (advice,) = (cell.outputs for cell in notebook.cells[1:])
    assert "ClaudeAgentOptions" in demo.data["text/plain"]
    assert "this line first:\n\n    def run_with(" in advice.text


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.id)
def test_a_name_that_another_cell_reads_is_made_by_one_cell_only(lesson):
    """Otherwise what a cell prints would depend on the order in which the others were run."""
    made, read = Counter(), set()
    for cell in learners_notebook(COURSE, lesson.notebook)["cells"]:
        if cell["cell_type"] == "code" and not target_of(cell):
            table = symtable.symtable(source_of(cell), "cell", "exec")
            own = {each for each in table.get_symbols() if each.is_local()}
            made.update(each.get_name() for each in own if not each.is_imported())
            scopes = (table, *table.get_children())
            used = {each.get_name() for s in scopes for each in s.get_symbols() if each.is_global()}
            read |= used - {each.get_name() for each in own}
    assert [name for name in read if made[name] > 1] == []
