"""One site, of an instructor's course that borrows a built-in lesson, built from the wheel."""

import json
import re
import subprocess
import sys
import zipfile
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect, sync_playwright

from hookschool.authoring import new_course
from hookschool.authoring.site.agenda import read_agenda
from hookschool.authoring.site.cells import read_cells
from hookschool.authoring.site.destination import LISTING, earlier_files, replace_site
from hookschool.authoring.site.pages import lesson_page
from hookschool.authoring.site.places import Places
from hookschool.authoring.site.slides import deck
from hookschool.classroom.gradescope.autograder import build_autograder
from hookschool.course import CourseError, load_course
from hookschool.harness import overlay, write_tree
from support import COURSE, need_program

NOTEBOOK = "lessons/01_secrets/01_secrets.ipynb"
CANARY = "zqxcanary"  # search keeps a word like this as it is
MARKUP = "<script>alert(1)</script> ```"
DOT = "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw=="
AGENDA = f"{CANARY}\n## Monday\n| 0:05 | 10 | 1. Keeping a secret | Dwell on `matcher`. |\n"


def add_cells(folder, *cells):
    notebook = nbformat.read(folder / NOTEBOOK, 4)
    notebook.cells += cells
    nbformat.write(notebook, folder / NOTEBOOK)


def printing(source, text):
    return new_code_cell(source, outputs=[new_output("stream", text=text)])


def with_canaries(folder):
    new_course(folder)
    for path in (*folder.glob("solutions/**/*.py"), *folder.glob("solutions/**/.claude/*/*.py")):
        path.write_text(f"{path.read_text()}\n# {CANARY}\n")
    hidden = folder / "graders/01_secrets/hidden/no_env_reads.toml"
    hidden.write_text(hidden.read_text().replace('text = "', f'text = "{CANARY} '))
    assert CANARY in hidden.read_text()
    private = {"docs/teaching.md": AGENDA, "docs/exam.md": CANARY, "solutions/key.svg": CANARY}
    write_tree(folder, overlay({}, private))
    add_cells(
        folder,
        new_code_cell(f"%%save no_env_reads/.claude/hooks/no_env.py\n# {CANARY}"),
        printing('solution("no_env_reads")', CANARY),
        printing("print(markup)", MARKUP),
        new_markdown_cell("![dot](attachment:a.gif)", attachments={"a.gif": {"image/gif": DOT}}),
        new_markdown_cell("![key](../../solutions/key.svg) [exam](../../docs/exam.md) aardvark"),
    )
    with (folder / "course.toml").open("a") as manifest:
        manifest.write('\n[[part]]\ntitle = "More: events"\nlessons = ["06_matchers"]\n')


@pytest.fixture(scope="module")
def site(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with_canaries(folder / "mine")
    said = installed.shell("hookschool course site mine --out site --github ada/mine", folder)
    assert said.splitlines() == ["The site is written. Open site/index.html"]
    return folder / "site"


def test_the_site_is_whole_keeps_its_secrets_and_works_without_a_kernel(site):
    # One test, so that the site is built once however the tests are shared out.
    for path in (path for path in site.rglob("*") if path.is_file()):
        assert CANARY.encode() not in path.read_bytes(), path
    for path in site.rglob("*.html"):
        for target in re.findall(r'<\w+ [^>]*?(?:href|src)="([^"#:]+)["#]', path.read_text()):
            assert (path.parent / unquote(target.partition("?")[0])).exists(), (path, target)

    chromium = need_program("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(f"{site.as_uri()}/lessons/01_secrets.html")
        expect(page.get_by_text(MARKUP)).to_be_visible()
        expect(page.get_by_text("hookschool check no_env_reads")).to_be_visible()
        expect(page.get_by_alt_text("dot")).to_have_js_property("naturalWidth", 1)
        for kind in ("hints", "question"):
            told = page.locator(f".{kind} details > div").first
            expect(told).to_be_hidden()
            page.locator(f".{kind} summary").first.click()
            expect(told).to_be_visible()

        page.goto(f"{site.as_uri()}/lessons/06_matchers.html")
        page.get_by_placeholder("compact, agent_id").fill("PostCompact")
        expect(page.locator(".event-explorer td > b:visible")).to_have_text(["PostCompact"])
        page.get_by_label("exit 2 can stop it").check()
        expect(page.locator(".event-explorer td > b:visible")).to_have_count(0)

        page.goto(f"{site.as_uri()}/search.html?q=aardvark")
        expect(page.locator("#search-results li a")).to_have_text(["1. Keeping a secret"])

        page.goto(f"{site.as_uri()}/slides/01_secrets.html")
        note = page.get_by_text("From 0:05, for 10 minutes. Dwell on matcher.")
        expect(note).to_be_hidden()
        page.keyboard.press("n")
        expect(note).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(note).to_be_hidden()
        assert all(url.startswith((site.as_uri(), "data:")) for url in fetched)


@pytest.mark.parametrize("lesson", COURSE.parts[0].lessons, ids=lambda lesson: lesson.id)
def test_a_core_lesson_has_all_its_slides(lesson):
    page = deck(Places(COURSE, None), lesson, read_cells(COURSE, lesson), read_agenda(COURSE))
    kinds = re.findall(r'class="slide (\w+)"', page)
    assert (kinds[:3], kinds[-1]) == (["title", "story", "failure"], "points")
    assert {"figure", "question", "task"} <= set(kinds)
    assert f"for {lesson.minutes} minutes" in page
    tables = sum(cell.text.count("\n|---") for cell in read_cells(COURSE, lesson))
    assert kinds.count("table") == tables


def test_each_built_in_exercise_says_how_to_start_it():
    places = Places(COURSE, "ada/hookschool")
    for lesson in COURSE.lessons:
        page = lesson_page(places, lesson, read_cells(COURSE, lesson))
        assert page.count(f"hookschool-work/{lesson.notebook})") == len(lesson.entries)
        assert all(f"`hookschool check {entry.id}`" in page for entry in lesson.entries)


def test_no_page_of_the_built_in_site_holds_a_solution():
    places = Places(COURSE, None)
    pages = [lesson_page(places, each, read_cells(COURSE, each)) for each in COURSE.lessons]
    shown = "".join("".join([*pages, *(path.read_text() for path in places.manual)]).split())
    for entry in COURSE.entries:
        written = [file.text for name, file in entry.solution.items() if "settings" not in name]
        assert not any("".join(text.split()) in shown for text in written), entry.id


def test_a_notebook_that_was_saved_with_an_answer_is_refused(tmp_path):
    new_course(tmp_path)
    report = {"application/vnd.hookschool.report+json": {"id": "no_env_reads", "status": "passed"}}
    add_cells(tmp_path, new_code_cell("check(name)", outputs=[new_output("display_data", report)]))
    course = load_course(tmp_path)
    with pytest.raises(CourseError, match="saved after no_env_reads was answered"):
        read_cells(course, course.lessons[0])


def test_only_an_earlier_site_is_replaced_and_only_its_own_files(tmp_path):
    out = tmp_path / "out"
    write_tree(tmp_path, overlay({}, {"first/old.html": "", "second/new.html": "", "mine/a": ""}))
    for in_use in ("mine", "mine/a"):
        with pytest.raises(CourseError, match="not an earlier site"):
            earlier_files(tmp_path / in_use)
    replace_site(out, earlier_files(out), tmp_path / "first")
    (out / "CNAME").touch()
    replace_site(out, earlier_files(out) | {"../mine/a"}, tmp_path / "second")
    assert {path.name for path in out.iterdir()} == {LISTING, ".nojekyll", "CNAME", "new.html"}
    assert (tmp_path / "mine/a").exists()
    (out / LISTING).write_text(json.dumps({"format": 2}))
    with pytest.raises(CourseError, match="newer hookschool"):
        earlier_files(out)


def test_no_other_command_loads_the_generator():
    code = "import sys, hookschool.cli.course, hookschool.authoring; exit('sphinx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_gradescope_does_not_install_the_generator(tmp_path):
    build_autograder(tmp_path / "grader.zip", COURSE, COURSE.entries[:1])
    needed = zipfile.Path(tmp_path / "grader.zip", "requirements.txt").read_text()
    assert "claude-agent-sdk" in needed
    assert not re.search("sphinx|furo|myst", needed)
