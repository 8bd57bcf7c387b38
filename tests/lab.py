"""JupyterLab on a module's `workspace`, a browser, and what a learner does in it."""

import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from hookschool.harness import overlay, write_tree
from support import need_program

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def lab(workspace):
    home = workspace.root.parent
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Draw every cell, so that the test need not scroll to find one, and save only when asked.
    preferences = {
        "notebook-extension/tracker.jupyterlab-settings": {"windowingMode": "none"},
        "docmanager-extension/plugin.jupyterlab-settings": {"autosave": False},
    }
    write_tree(home / "settings/@jupyterlab", overlay({}, preferences))
    options = ["--no-browser", f"--port={port}", "--IdentityProvider.token=test"]
    with subprocess.Popen(
        [sys.executable, "-m", "hookschool", "start", workspace.root, "--", *options],
        env={"HOME": str(home), "JUPYTERLAB_SETTINGS_DIR": str(home / "settings")},
    ) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def page():
    chromium = need_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        window = browser.new_context(viewport={"width": 1300, "height": 900})
        window.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        window.on("dialog", lambda leave_unsaved: leave_unsaved.accept())
        yield window.new_page()
        browser.close()


def find_cell(page, source):
    return page.locator(".jp-CodeCell:visible").filter(
        has=page.locator(".jp-InputArea-editor", has_text=source)
    )


def run_cell(page, source):
    cell = find_cell(page, source)
    cell.locator(".jp-InputArea-editor").click()
    page.keyboard.press("Control+Enter")
    return cell


def retype(page, source, new_source):
    find_cell(page, source).locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(new_source)


def choose(page, menu, *items):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page):
    choose(page, "Run", "Run All Cells")


def save(page):
    """Lab sends the notebook only if nothing else has changed it. Otherwise it asks what to do."""
    with page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb?" in r.url):
        page.keyboard.press("Control+s")
    expect(page.locator(".jp-Dialog")).to_have_count(0)
