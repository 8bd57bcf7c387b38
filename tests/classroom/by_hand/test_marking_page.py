"""An assignment from `release` to the two zips, with the marking in Chromium."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
from homework_class import QUIZ, key_of, run, unzipped
from markers import give
from playwright.sync_api import expect, sync_playwright

from support import need_program

TEXT = "<img src=x onerror=\"document.title='run'\"> gets past it.\n\nAda Lovelace"
ROSTER = """\
Student,ID,SIS Login ID,Section,Homework 2 (7)
Points Possible,,,,18
"Lovelace, Ada",101,alove,A,
"Ngata, Bodhi",102,bngata,A,
"""


@contextmanager
def marking(results, *options):
    """Its address, and its process."""
    command = [sys.executable, "-m", "hookschool", "mark", results, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if "http://" in line)
            yield line.split()[-1], process
        finally:
            process.terminate()


def handed_in(setter, student, files):
    folder, path = setter.folder / student, setter.folder / f"{student}.zip"
    run("init", folder, "--assignment", setter.folder / "hw2.zip", "--student", student)
    for name, text in files.items():
        (folder / "homework" / name).write_text(text)
    run("submit", "--workspace", folder, "--out", path)
    return path.read_bytes()


def status_of(address, path, token, method="GET"):
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, "{}", {"Authorization": f"Bearer {token}"})
        return connection.getresponse().status


def test_an_assignment_is_released_marked_by_keyboard_and_returned(setter):
    chromium = need_program("chromium")
    setter.file.write_text(setter.file.read_text() + QUIZ)
    run("release", setter.file, "--out", setter.folder / "hw2.zip")
    own = {"one/letters.txt": "abc", "one/ada_notes.txt": "In /home/al, by alove (101)"}
    ada = handed_in(setter, "alove", {**own, "limits/answer.md": TEXT})
    bodhi = handed_in(setter, "bngata", {"one/letters.txt": "abcd"})
    download = {"lovelaceada_101_5001_s.zip": ada, "ngatabodhi_102_5002_s.zip": bodhi}
    setter.grade(download, roster=ROSTER)
    assert not (setter.out / "canvas-feedback.zip").exists()
    key = key_of(setter.out)
    one_wrong = ("B" if key["101"][0] == "A" else "A") + key["101"][1:]

    with marking(setter.out, "--as", "kim") as (address, process), sync_playwright() as playwright:
        listening = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert status_of(address, "/paper/", "") == 403
        assert status_of(address, "/part/x", "wrong", "PUT") == 403
        assert status_of(address, "/part/x", urlsplit(address).fragment, "PUT") == 400

        page = playwright.chromium.launch(executable_path=chromium).new_page()
        expect.set_options(timeout=60_000)
        page.goto(address)
        first_line, left = page.get_by_label("names a way round"), page.locator("#left")
        expect(first_line).to_be_focused()
        expect(page.get_by_role("heading", level=1)).to_have_text("Lovelace, Ada")
        expect(page.locator(".written")).to_have_text(TEXT)
        expect(page.locator("ins").last).to_have_text("abc")
        expect(page.get_by_text("There is no d.")).to_be_visible()
        expect(left).to_have_text("2 of 2 left")

        with page.expect_response("**/paper/*") as hidden:
            page.get_by_label("Hide names").check()
        expect(page.get_by_text("[name]_notes.txt")).to_be_visible()
        everything = f"{hidden.value.text()} {page.content()} {page.url.partition('#')[0]}".lower()
        assert not any(each in everything for each in ("lovelace", "ngata", "alove", "/home/al"))
        page.get_by_label("Hide names").uncheck()
        expect(page.get_by_role("heading", level=1)).to_have_text("Lovelace, Ada")

        first_line.press_sequentially("15")
        expect(page.get_by_text("Out of range").first).to_be_visible()
        assert json.loads((setter.out / "marks/kim.json").read_text())["marks"] == []
        first_line.clear()
        page.keyboard.type("1.5\n1\nName the <tag>.")
        page.keyboard.press("Tab")
        page.keyboard.type(one_wrong.lower())
        expect(page.get_by_text("✓ 4 of 5")).to_be_visible()
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("Nothing was written.")).to_be_visible()
        expect(left).to_have_text("1 of 2 left")

        give(setter.out, "lee", "102", "1", "0")
        page.keyboard.type("0\n0")
        page.get_by_label("Question 1").focus()
        page.keyboard.type("\n".join(key["102"][0] + "----") + "--\n")
        expect(page.get_by_text("✓ 1 of 5")).to_be_visible()
        expect(page.get_by_label("Comment").last).to_be_focused()
        expect(page.get_by_label("Comment").last).to_be_empty()
        expect(left).to_have_text("1 of 2 left, 1 where markers disagree")
        expect(page.get_by_text("kim gave 0, lee gave 1")).to_be_visible()
        expect(page.locator("#saved")).to_have_text("Saved")
        page.get_by_role("button", name="Let my marks stand").press("Enter")
        expect(left).to_contain_text("All 2 are marked.")
        page.keyboard.press("Alt+ArrowUp")
        expect(first_line).to_have_value("1.5")
        page.reload()
        expect(page.get_by_label("Comment").first).to_have_value("Name the <tag>.")
        assert page.title() == "Marking"

        process.terminate()
        process.wait()
        first_line.fill("2")
        expect(page.get_by_role("alert")).to_contain_text("Not saved.")

    setter.grade(download, roster=ROSTER)
    assert setter.cells("Homework 2 (7)") == ["8", "3"]
    canvas = unzipped((setter.out / "canvas-feedback.zip").read_bytes())
    assert canvas.keys() == {"x_101_5001_feedback.zip", "x_102_5002_feedback.zip"}
    feedback = unzipped(canvas["x_101_5001_feedback.zip"])["feedback.html"].decode()
    assert all(each in feedback for each in ("8 of 18", "&lt;img src=x", "Name the &lt;tag&gt;."))

    names = ("Ada Lovelace_101_assignsubmission_file", "Bodhi Ngata_102_assignsubmission_file")
    setter.grade({f"{names[0]}/s.zip": ada, f"{names[1]}/s.zip": bodhi}, "--forget-earlier")
    moodle = unzipped((setter.out / "moodle-feedback.zip").read_bytes())
    assert moodle.keys() == {f"{name}_feedback.html" for name in names}
    assert b"8 of 18" in moodle[f"{names[0]}_feedback.html"]
