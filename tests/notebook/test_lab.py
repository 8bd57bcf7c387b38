"""A learner in JupyterLab, in a real browser."""

import sys
import time
from pathlib import Path

import nbformat
import pytest
from lab import PATIENCE_MS, choose, find_cell, lab, page, run_all, run_cell, save  # noqa: F401
from playwright.sync_api import expect

from hookschool.harness import write_tree
from hookschool.workspace import Workspace, lay_out
from support import COURSE

LESSON = "03_blocking/03_blocking.ipynb"
BREAKABLE_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(window.broken ? url.replace("/channels", "/nowhere") : url, protocols);
    if (url.includes("/channels")) sockets.push(this);
  }
};
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return lay_out(tmp_path_factory.mktemp("lab") / "mes leçons", COURSE)[0]


def test_fail_edit_pass_and_use_a_widget(page, lab, workspace):
    page.goto(f"{lab}/?token=test")
    expect(page.locator(".lm-TabBar-tabLabel", has_text=COURSE.lessons[0].id)).to_be_visible()

    page.goto(f"{lab}/lab/workspaces/three/tree/{LESSON}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    expect(run_cell(page, "from hookschool.notebook").locator(".jp-InputPrompt")).to_have_text(
        "[1]:"
    )
    expect(run_cell(page, 'check("no_push")')).to_contain_text("ran and the remote moved")

    listing = page.request.get(f"{lab}/api/contents/03_blocking?token=test").text()
    assert (workspace.root / "03_blocking/.ipynb_checkpoints").is_dir()
    assert ".ipynb_checkpoints" not in listing

    for name in ("no_push", ".claude", "hooks", "no_push.py"):
        page.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()
    page.locator(".jp-FileEditor .cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(
        "if 'git push' in command:\n    sys.stderr.write('No.')\n    exit(2)\n"
    )
    page.locator(".lm-TabBar-tabLabel", has_text="03_blocking.ipynb").click()
    expect(run_cell(page, 'check("no_push")')).to_contain_text("no_push: passed")
    expect(find_cell(page, "%%save no_push/")).to_contain_text("sys.stderr.write('No.')")

    hints = run_cell(page, 'hints("no_push")')
    hints.get_by_role("button", name="Show a hint").click()
    expect(hints).to_contain_text("Hint 1 of 3.")
    expect(hints).not_to_contain_text("Hint 2 of 3.")


def test_practice_from_the_start_page(page, lab, workspace):
    page.goto(f"{lab}/lab/workspaces/practice/tree/start.ipynb?token=test")
    page.get_by_role("link", name="practice notebook").click()
    expect(page.locator(".lm-TabBar-tabLabel", has_text="practice.ipynb")).to_be_visible()
    expect(page.get_by_text("| Idle")).to_be_visible()
    panel = run_cell(page, "practice()")
    expect(panel).to_contain_text("You pass when")

    (first,) = Workspace.find(workspace.root).course.practice  # its topic rests on earlier checks
    name = "protect_paths_2" if first.id == "protect_paths_1" else "protect_paths_1"
    panel.get_by_label("Topic").select_option(label="protect_paths: Guard folders and files")
    panel.get_by_role("button", name="New exercise").dblclick()  # still adds only one
    expect(panel).to_contain_text(f"Added {name}.")
    variant = Workspace.find(workspace.root).course.find(name)
    expect(panel).to_contain_text(variant.exercise.title)
    write_tree(workspace.root / variant.folder, variant.solution)
    panel.get_by_role("button", name="Check").click()
    expect(panel).to_contain_text(f"{name}: passed")
    extra = workspace.root / variant.folder / "extra.txt"
    extra.touch()
    expect(panel).to_contain_text("Old verdict")
    extra.unlink()
    expect(panel).not_to_contain_text("Old verdict")

    run_all(page)
    expect(panel).not_to_contain_text(f"{name}: passed")
    panel.get_by_role("link", name=".claude/hooks/protect.py").click()
    expect(page.locator(".jp-FileEditor:visible")).to_contain_text("import json")
    assert len(Workspace.find(workspace.root).course.practice) == 2
    assert workspace.files(variant) == variant.solved


def test_the_self_check_ends_with_its_result_on_the_screen(page, lab):
    page.goto(f"{lab}/lab/workspaces/self/tree/self_check.ipynb?token=test")
    expect(page.get_by_text("| Idle")).to_be_visible()
    form = run_cell(page, 'self_check("before")')
    no_idea = form.get_by_label("I do not know.")
    expect(no_idea).to_have_count(len(COURSE.ideas))
    for choice in no_idea.all():
        choice.check()
    form.get_by_role("button", name="Finish").click()
    expect(form.get_by_text(f"0 of {len(COURSE.ideas)} right.")).to_be_in_viewport()


def test_a_browser_keeps_no_old_extension_after_an_upgrade(page, lab):
    with page.expect_response("**/extensions/hookschool/**/views.js") as script:
        page.goto(f"{lab}/lab/workspaces/cache?token=test")
    assert script.value.headers["cache-control"] == "no-cache"


def open_cells(page, lab, workspace, lesson, *sources):
    """Open a lesson's notebook, with these cells in place of its own."""
    name = f"{lesson}/{lesson}.ipynb"
    notebook = nbformat.read(workspace.root / name, as_version=4)
    notebook.cells = list(map(nbformat.v4.new_code_cell, sources))
    page.goto("about:blank")
    nbformat.write(notebook, workspace.root / name)
    page.goto(f"{lab}/lab/workspaces/{lesson}/tree/{name}?token=test")
    expect(page.get_by_text("| Idle")).to_be_visible()


def test_coming_back_to_a_lesson(page, lab, workspace):
    sources = [
        "import json\ndef twice(n):\n    return 2 * n",
        "twice(21)",
        "%%save notes.txt\nMine.",
        'predict("lost_reason")',
        'hints("log_bash")',
        "event_explorer()",
        "submit_button()",
        "progress()",
    ]
    page.add_init_script(BREAKABLE_SOCKETS)
    open_cells(page, lab, workspace, "02_logging", *sources)
    _, _, _, question, hints, explorer, hand_in, count = (
        find_cell(page, source.partition("\n")[0]) for source in sources
    )
    controls = page.locator(".jp-OutputArea-output :is(input, button)")

    def expect_whole_and_at_rest():
        expect(question).to_contain_text("The push goes through. ← your choice")
        expect(question).to_contain_text("Not quite. Exit 2 blocks")
        expect(question).not_to_contain_text("Right.")
        expect(hints).to_contain_text("Run this cell to get another hint.")
        expect(hints).to_contain_text("Hint 1 of")
        expect(explorer).to_contain_text("Run this cell to search the table.")
        expect(hand_in).to_contain_text("Run this cell to get the button")
        expect(count).to_contain_text("When this cell ran on ")
        expect(controls).to_have_count(0)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

    expect(run_cell(page, "%%save")).to_contain_text("Saved notes.txt.")
    expect(run_cell(page, "twice(21)")).to_contain_text("this line first: def twice(n):")
    run_all(page)
    expect(count).to_contain_text("exercises had passed")
    question.get_by_label("The push goes through.").check()
    hints.get_by_role("button", name="Show a hint").click()
    expect(hints).to_contain_text("Hint 1 of")
    save(page)

    page.evaluate("window.broken = true; sockets.forEach((socket) => socket.close())")
    expect(hints.locator(".jupyter-widgets").first).to_have_css("pointer-events", "none")
    page.evaluate("window.broken = false")
    expect(hints.locator(".jupyter-widgets").first).to_have_css("pointer-events", "auto")

    choose(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect_whole_and_at_rest()
    page.reload()  # the saved file still names the widgets of the first kernel
    expect(page.get_by_text("| Idle")).to_be_visible()
    expect_whole_and_at_rest()
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    expect(run_cell(page, "predict(").get_by_label("The push goes through.")).to_be_checked()
    run_cell(page, "hints(").get_by_role("button", name="Another hint").click()
    expect(hints).to_contain_text("Hint 2 of")


def test_files_and_the_terminal(page, lab, workspace):
    sources = [
        '%%save case_1/a.json\n{\n  "on": null\n}',
        "%%save a.sh\nif true; then exit 2; fi",
        "%%save a.txt\nimport nothing",
        "import json",
    ]
    open_cells(page, lab, workspace, "01_what_a_hook_is", *sources)
    json_cell, shell, text, python = (find_cell(page, each.partition("\n")[0]) for each in sources)
    keyword = python.get_by_text("import", exact=True).get_attribute("class")
    expect(json_cell.get_by_text("null", exact=True)).to_have_class(keyword)
    expect(shell.get_by_text("fi", exact=True)).to_have_class(keyword)
    expect(text.locator(".cm-line").last.locator("span")).to_have_count(0)
    expect(json_cell.locator(".cm-lineNumbers > :visible")).to_have_text(["", "1", "2", "3"])
    expect(python.locator(".cm-lineNumbers")).to_have_count(0)

    (workspace.root / ".~being_saved.ipynb").touch()
    listing = page.request.get(f"{lab}/api/contents?token=test").text()
    assert (".hookschool" in listing, "being_saved" in listing) == (True, False)
    for name in ("first_hook", ".claude", "settings.json"):
        page.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()
    expect(page.locator(".jp-FileEditor:visible")).to_contain_text('"hooks"')

    choose(page, "File", "New", "Terminal")
    page.locator(".jp-Terminal .xterm-screen").click()
    page.keyboard.type("command -v hookschool > ~/found; : > ~/said\n")
    said = workspace.root.parent / "said"
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not said.exists() and time.monotonic() < deadline:
        page.wait_for_timeout(200)
    assert said.with_name("found").read_text().strip() == str(
        Path(sys.executable).with_name("hookschool")
    )


def test_a_narrow_window_leaves_room_for_bars_and_payloads(page, lab, workspace):
    sources = ["budget_chart(max_budget_usd=0.4)", "event_explorer()"]
    page.set_viewport_size({"width": 900, "height": 900})
    try:
        open_cells(page, lab, workspace, "05_sdk_budgets", *sources)
        expect(page.locator(".jp-DirListing")).to_be_visible()
        chart, explorer = (run_cell(page, source) for source in sources)
        explorer.get_by_text("captured payload").first.click()
        whole = explorer.locator(".jp-OutputArea-output").bounding_box()
        assert explorer.locator("pre").first.bounding_box()["width"] > 0.85 * whole["width"]
        longest = chart.locator("tr").last.locator("span").bounding_box()
        assert longest["width"] > 180
        assert longest["x"] + longest["width"] <= whole["x"] + whole["width"]
    finally:
        page.set_viewport_size({"width": 1300, "height": 900})
