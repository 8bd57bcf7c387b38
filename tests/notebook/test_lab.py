"""A learner's first minutes in lesson 3, in JupyterLab in a real browser."""

import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from support import COURSE, need_program

PATIENCE_MS = 90_000
LESSON = "03_blocking/03_blocking.ipynb"


@pytest.fixture
def lab(workspace, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Draw every cell, so that the test need not scroll to find one.
    preference = tmp_path / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    preference.parent.mkdir(parents=True)
    preference.write_text('{"windowingMode": "none"}')
    options = ["--no-browser", f"--port={port}", "--IdentityProvider.token=test"]
    with subprocess.Popen(
        [sys.executable, "-m", "hookschool", "start", workspace.root, "--", *options],
        env={"HOME": str(tmp_path), "JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings")},
    ) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def page():
    chromium = need_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1300, "height": 900})
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        yield page
        browser.close()


def run_cell(page, source):
    cell = page.locator(".jp-CodeCell:visible").filter(
        has=page.locator(".jp-InputArea-editor", has_text=source)
    )
    cell.locator(".jp-InputArea-editor").click()
    page.keyboard.press("Control+Enter")
    return cell


def test_fail_edit_pass_and_use_a_widget(page, lab):
    page.goto(f"{lab}/?token=test")
    expect(page.locator(".lm-TabBar-tabLabel", has_text=COURSE.lessons[0].id)).to_be_visible()

    page.goto(f"{lab}/lab/workspaces/three/tree/{LESSON}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    expect(run_cell(page, "from hookschool.notebook").locator(".jp-InputPrompt")).to_have_text(
        "[1]:"
    )
    expect(run_cell(page, 'check("no_push")')).to_contain_text("ran and the remote moved")

    for name in ("no_push", ".claude", "hooks", "no_push.py"):
        page.locator(".jp-DirListing-itemText").get_by_text(name, exact=True).dblclick()
    page.locator(".jp-FileEditor .cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(
        "if 'git push' in command:\n    sys.stderr.write('No.')\n    exit(2)\n"
    )
    with page.expect_response(lambda r: r.request.method == "PUT" and "no_push.py?" in r.url):
        page.keyboard.press("Control+s")

    page.locator(".lm-TabBar-tabLabel", has_text="03_blocking.ipynb").click()
    expect(run_cell(page, "%%save no_push/")).to_contain_text("Kept no_push.py")
    expect(run_cell(page, 'check("no_push")')).to_contain_text("no_push: passed")

    hints = run_cell(page, 'hints("no_push")')
    hints.get_by_role("button", name="Show a hint").click()
    expect(hints).to_contain_text("Hint 1 of 3.")
    expect(hints).not_to_contain_text("Hint 2 of 3.")
