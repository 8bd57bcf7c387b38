"""A kernel as VS Code drives it: a cell's id is a URI, and nothing saves for the learner."""

import time

import pytest
from jupyter_client.manager import start_new_kernel
from own_course import edit_cell, release

from hookschool.workspace import lay_out

SAVE, CHECK = "%%save guard/hook.sh", 'check("guard")'
OTHER_TEXT = "its %%save cell holds another text"
GRADER = """
from hookschool.grading import Exercise, Scenario, Shell, expect

exercise = Exercise(title="Guard", task="Write it.", hints=[])

@exercise.passes_when("it is solved")
def solved(attempt):
    text = attempt.text("hook.sh").strip()
    if text == "slow":
        print("Begun.", flush=True)
        attempt.run(Scenario([Shell("sleep 50")], patience=60))
    expect(text == "solved", f"Graded [{text}]")
"""


class Notebook:
    def __init__(self, folder):
        self.folder = folder
        self.kernel, self.client = start_new_kernel(
            cwd=str(folder), extra_arguments=["--ext=hookschool.notebook"]
        )

    def run(self, source, interrupt_at=None):
        uri = f"vscode-notebook-cell:{self.folder}/01_one.ipynb#{source[:6]}"
        content = {"code": source, "silent": False, "allow_stdin": True, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": uri})
        self.client.shell_channel.send(request)
        shown = ""
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            said = message["content"]
            shown += said.get("text", "") + said.get("data", {}).get("text/plain", "")
            shown += "".join(said.get("traceback", []))
            if interrupt_at and interrupt_at in said.get("text", ""):
                time.sleep(0.5)  # Python can miss a signal that comes just as it begins to wait
                self.kernel.interrupt_kernel()
            is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
            if is_ours and said.get("execution_state") == "idle":
                return shown


@pytest.fixture
def notebook(tmp_path):
    course = release(tmp_path / "course", {"hook.sh": "starter\n"}, [SAVE, CHECK], grader=GRADER)
    notebook = Notebook(lay_out(tmp_path / "work", course)[0].root / "01_one")
    yield notebook
    notebook.client.stop_channels()
    notebook.kernel.shutdown_kernel(now=True)


def test_an_undo_is_graded_and_a_check_says_when_it_graded_another_text(notebook):
    for text in ("first", "experiment", "first"):
        assert notebook.run(f"{SAVE}\n{text}").startswith("Saved")
    verdict = notebook.run(CHECK)
    assert "Graded [first]" in verdict
    assert OTHER_TEXT not in verdict  # although the saved notebook still has the starter

    edit_cell(notebook.folder / "01_one.ipynb", SAVE, f"{SAVE}\nexperiment")
    assert OTHER_TEXT in notebook.run(CHECK)

    (notebook.folder / "guard/hook.sh").write_text("solved")
    for _ in range(2):
        assert notebook.run(f"{SAVE}\nfirst\n# a comment").startswith("Kept")
    verdict = notebook.run(CHECK)
    assert "guard: passed" in verdict
    assert OTHER_TEXT in verdict


def test_an_interrupted_check_prints_no_traceback(notebook):
    notebook.run(f"{SAVE}\nslow")
    shown = notebook.run(CHECK, interrupt_at="Begun.")
    assert shown.endswith("Interrupted. Run the cell again when you are ready.\n")
    assert "Traceback" not in shown
    notebook.run(f"{SAVE}\nsolved")
    assert "guard: passed" in notebook.run(CHECK)
