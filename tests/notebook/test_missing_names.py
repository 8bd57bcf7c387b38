"""What a cell says when it needs a name that its kernel lacks."""

import nbformat
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient


def test_only_a_name_that_the_course_can_explain_loses_its_traceback(workspace):
    sources = ["%load_ext hookschool.notebook", "check(no_push)", "check(3)", "nonsense"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(workspace.root / "03_blocking"))
    (unquoted,), (lesson,), (unknown,) = (cell.outputs for cell in notebook.cells[1:])
    assert 'goes in quotes: "no_push"' in unquoted.text
    assert "03_blocking is a lesson" in lesson.text
    assert unknown.ename == "NameError"


def test_the_lessons_own_cells_are_run_for_a_name_and_a_learners_are_not(workspace):
    path = workspace.root / "08_lifecycle/08_lifecycle.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("mine = open('made', 'w')"))
    nbformat.write(notebook, path)
    kernel, client = start_new_kernel(
        cwd=str(path.parent), extra_arguments=["--ext=hookschool.notebook"]
    )

    def printed_by(source, cell_id="a new cell"):
        request = client.session.msg(
            "execute_request", {"code": source, "silent": False}, metadata={"cellId": cell_id}
        )
        client.shell_channel.send(request)
        text = ""
        while True:
            message = client.get_iopub_msg(timeout=120)
            text += message["content"].get("text", "") + message["content"].get("ename", "")
            is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
            if is_ours and message["content"].get("execution_state") == "idle":
                return text

    try:
        assert printed_by("hooked", notebook.cells[1].id) == "NameError"  # it is made further down
        assert printed_by("print(callable(hooked))").endswith("`hooked` was run first.)\nTrue\n")
        assert printed_by("print(callable(hooked))") == "True\n"
        assert "mine = open(" in printed_by("mine")
        assert not (path.parent / "made").exists()
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
