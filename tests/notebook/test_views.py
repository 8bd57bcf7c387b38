"""In Lab, cells and editors are views of a file: no text is lost, and what is shown is graded."""

import json
import os
import random
import zipfile

import pytest
from lab import choose, find_cell, lab, page, retype, run_all, run_cell, save  # noqa: F401
from own_course import backed_up, release
from playwright.sync_api import expect

from hookschool.workspace import lay_out, learners_notebook, reset

NOTEBOOK, FILE = "01_one/01_one.ipynb", "01_one/guard/hook.sh"
SAVE, CHECK, STARTER = "%%save guard/hook.sh", 'check("guard")', "the starter"
# It makes no run, and says what it read.
GRADER = """
from hookschool.grading import Exercise, expect

exercise = Exercise(title="Guard", task="Write it.", hints=[])

@exercise.passes_when("it is solved")
def solved(attempt):
    text = attempt.text("hook.sh").strip()
    expect(text == "solved", f"Graded [{text}]")
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    cells = [SAVE, CHECK, "submit_button()", "'spare'"]
    course = release(folder / "course", {"hook.sh": f"{STARTER}\n"}, cells, grader=GRADER)
    return lay_out(folder / "work", course)[0]


class Tab:
    """A browser tab with the lesson open."""

    def __init__(self, page, lab, name):
        self.page = page
        self.cell, self.verdict = find_cell(page, SAVE), find_cell(page, CHECK)
        self.question = page.locator(".jp-Dialog")
        page.goto(f"{lab}/lab/workspaces/{name}/tree/{NOTEBOOK}?token=test")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible()

    @property
    def text(self):
        return "\n".join(self.cell.locator(".cm-line").all_text_contents()[1:]).strip()

    def expect_text(self, text):
        expect(self.cell.locator(".cm-line")).to_have_text([SAVE, text])

    def type(self, text):
        self.cell.locator(".cm-line").last.click()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.press("Shift+Home")
        self.page.keyboard.insert_text(text)

    def undo(self):
        self.cell.locator(".cm-line").last.click()
        self.page.keyboard.press("Control+z")

    def type_in_editor(self, text):
        """And go back to the notebook, without saving."""
        tabs = self.page.locator(".lm-TabBar-tabLabel")
        if tabs.get_by_text("hook.sh").count():
            tabs.get_by_text("hook.sh").click()
        else:
            choose(self.page, "File", "Open from Path…")
            self.question.locator("input").fill(FILE)
            self.question.get_by_role("button", name="Open").click()
        self.page.locator(".jp-FileEditor .cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)
        tabs.get_by_text("01_one.ipynb").click()

    def keep(self, side):
        self.question.get_by_role("button", name=f"Keep the {side}'s text").click()

    def expect_graded(self, text):
        expect(self.verdict).to_contain_text(
            "guard: passed" if text == "solved" else f"Graded [{text}]"
        )
        expect(self.verdict).not_to_contain_text("Old verdict")


@pytest.fixture
def tab(page, lab, workspace, request):
    page.goto("about:blank")
    (workspace.root / NOTEBOOK).write_text(
        json.dumps(learners_notebook(workspace.course, NOTEBOOK))
    )
    (workspace.root / FILE).write_text(f"{STARTER}\n")
    return Tab(page, lab, "".join(filter(str.isalnum, request.node.name)))


def test_a_cell_left_behind_never_overwrites_the_editors_answer(tab, page, workspace):
    tab.type("# a comment")
    tab.type_in_editor("solved")
    run_all(page)
    tab.expect_graded("solved")
    tab.expect_text("solved")
    assert "# a comment\n" in backed_up(workspace)

    # Only the check is run, after an edit and then after its undo.
    tab.type("exit 1")
    expect(tab.verdict).to_contain_text("Old verdict")
    run_cell(page, CHECK)
    tab.expect_graded("exit 1")
    expect(page.locator(".jp-FileEditor .cm-line").first).to_have_text("exit 1")
    tab.undo()
    tab.expect_text("solved")
    expect(run_cell(page, SAVE)).to_contain_text("Saved guard/hook.sh.")
    run_cell(page, CHECK)
    tab.expect_graded("solved")

    hand_in = find_cell(page, "submit_button()")
    tab.type_in_editor("packed")
    hand_in.get_by_role("button", name="Pack my answers").click()
    expect(hand_in).to_contain_text("Graded [packed]")
    with zipfile.ZipFile(workspace.root / "submission.zip") as packed:
        (name,) = (name for name in packed.namelist() if name.endswith("hook.sh"))
        assert packed.read(name) == b"packed"
    expect(hand_in).not_to_contain_text("Old zip")
    tab.type("later")
    expect(hand_in).to_contain_text("Old zip")

    save(page)
    page.reload()
    tab.expect_text("later")
    expect(tab.verdict).to_contain_text("Old verdict")
    expect(hand_in).to_contain_text("Old zip")
    tab.type("just before a reload")
    page.reload()
    tab.expect_text("just before a reload")

    tab.type_in_editor("for a check in the terminal")
    choose(page, "File", "New", "Terminal")
    page.locator(".jp-Terminal .xterm-screen").click()
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty", has_text="hook.sh")).to_have_count(0)
    assert (workspace.root / FILE).read_text() == "for a check in the terminal"


def test_the_learner_is_asked_only_when_both_sides_changed(tab, page, workspace):
    file = workspace.root / FILE
    file.write_bytes("\ufefffrom Notepad\r\n".encode())
    tab.expect_text("from Notepad")

    tab.type("in the cell")
    file.write_text("in a terminal\n")
    expect(tab.cell).to_contain_text("have both changed")
    run_cell(page, CHECK)
    expect(tab.question.locator("pre")).to_have_text(["in the cell", "in a terminal"])
    tab.question.get_by_role("button", name="Cancel").click()
    expect(tab.verdict.locator(".jp-InputPrompt")).to_have_text("[ ]:")
    run_cell(page, CHECK)
    tab.keep("cell")
    tab.expect_graded("in the cell")
    assert "in a terminal\n" in backed_up(workspace)

    for kept, graded, other in [("editor", "mine", "theirs"), ("file", "theirs 2", "mine 2")]:
        number = " 2" if kept == "file" else ""
        tab.type_in_editor(f"mine{number}")
        file.write_text(f"theirs{number}")
        run_cell(page, CHECK)
        tab.keep(kept)
        tab.expect_graded(graded)
        tab.expect_text(graded)
        assert other in backed_up(workspace)

    retype(page, "'spare'", 'reset("guard")')
    resetting = run_cell(page, "reset(")
    tab.expect_text(STARTER)
    tab.type("second try")
    run_all(page)
    expect(resetting).to_contain_text("Nothing was reset")
    tab.expect_graded("second try")
    resetting.get_by_role("button", name="Reset guard").click()
    tab.expect_text(STARTER)

    tab.type("newer than the saved notebook")
    choose(page, "File", "Reload Notebook from Disk")
    tab.question.get_by_role("button", name="Reload").click()
    expect(find_cell(page, "'spare'")).to_be_visible()
    run_all(page)
    tab.expect_graded("newer than the saved notebook")
    tab.expect_text("newer than the saved notebook")

    file.unlink()
    expect(tab.cell).to_contain_text("This file has been deleted")
    expect(run_cell(page, SAVE)).to_contain_text("Did not write")
    assert not file.exists()


class Learner:
    """Does things in a random order, in two tabs, and knows every text that it has written."""

    def __init__(self, seed, tabs, workspace):
        self.random, self.seed = random.Random(seed), seed
        self.tabs, self.workspace = tabs, workspace
        self.written = []

    @property
    def tab(self):
        return self.tabs[0]

    def new_text(self):
        self.written.append(f"text {self.seed}.{len(self.written)}.")
        return self.written[-1]

    def leave_the_cell(self):
        """Typing over a text that was never left is the learner's own doing, and so is an undo."""
        self.tab.verdict.locator(".jp-InputArea-editor").click()
        self.wait_until(lambda: self.tab.text in self.on_disk())

    def wait_until(self, is_so):
        for _ in range(900):
            if is_so():
                return
            self.tab.page.wait_for_timeout(100)
        pytest.fail(f"Seed {self.seed} waited in vain. The cell holds {self.tab.text!r}.")

    def on_disk(self):
        return "".join(
            [STARTER, (self.workspace.root / FILE).read_text(), *backed_up(self.workspace)]
        )

    def edit(self):
        self.leave_the_cell()
        self.tab.type(self.new_text())

    def undo(self):
        self.leave_the_cell()
        self.tab.undo()

    def edit_in_editor(self):
        self.run()
        self.tab.type_in_editor(self.new_text())

    def run(self):
        tab, prompt = self.tab, self.tab.verdict.locator(".jp-InputPrompt")
        marker = f"run {self.random.random()}"
        retype(tab.page, CHECK, f"print('{marker}'); {CHECK}")
        run_all(tab.page) if self.random.random() < 0.3 else run_cell(tab.page, CHECK)

        def is_done():
            if tab.question.count():
                asked = tab.question.element_handle()
                tab.question.locator(".jp-mod-accept").nth(self.random.randrange(2)).click()
                asked.wait_for_element_state("hidden")
            is_printed = marker in tab.verdict.locator(".jp-OutputArea").inner_text()
            return is_printed and "*" not in prompt.inner_text()

        self.wait_until(is_done)
        tab.expect_graded(tab.text)
        for editor in tab.page.locator(".jp-FileEditor .cm-content").all():
            expect(editor).to_have_text(tab.text)

    def reload(self):
        self.tab.page.reload()
        self.tab.page.locator(".lm-TabBar-tabLabel").get_by_text("01_one.ipynb").click()
        self.tab.wait_for_kernel()

    def restart(self):
        self.leave_the_cell()
        choose(self.tab.page, "Kernel", "Restart Kernel…")
        with self.tab.page.expect_response(lambda response: "/restart" in response.url):
            self.tab.question.locator(".jp-mod-accept").click()
        self.tab.wait_for_kernel()

    def reset(self):
        reset(self.workspace, self.workspace.course.find("guard"))

    def other_tab(self):
        self.tabs.reverse()
        self.tab.page.bring_to_front()


QUICK = ["edit", "edit", "edit", "undo", "edit_in_editor", "run", "reset", "other_tab", "other_tab"]


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("LAB_SEEDS", "2"))))
def test_no_order_of_actions_loses_a_text_or_grades_another(tab, page, lab, workspace, seed):
    second = Tab(page.context.new_page(), lab, f"second{seed}")
    learner = Learner(seed, [second, tab], workspace)
    actions = [*QUICK, *QUICK, "reload", "restart"]
    learner.random.shuffle(actions)
    try:
        for action in [*actions, "run", "other_tab", "run"]:
            print(action)
            getattr(learner, action)()
        assert [text for text in learner.written if text not in learner.on_disk()] == []
        expect(second.cell.locator(".cm-line")).to_have_text(
            tab.cell.locator(".cm-line").all_text_contents()
        )
    finally:
        second.page.close()
