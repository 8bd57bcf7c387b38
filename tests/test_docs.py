"""The manual against the product."""

import re
import runpy

import pytest
from typer.main import get_command

from hookschool.cli import app
from hookschool.harness import claude_version
from hookschool.notebook.events import all_events
from support import COURSE, REPO


def page(name):
    return (REPO / name).read_text(encoding="utf-8")


def test_the_reference_lists_the_events_as_the_explorer_does():
    for event in (event for event in all_events() if event.in_the_docs):
        matcher = f"`{event.matcher}`" if event.matcher else ""
        exit_2 = event.exit_2 + "†" * (not event.tried)
        row = f"| `{event.name}` | {event.fires} | {matcher} | {exit_2} |"
        assert row in page("docs/reference.md")


def test_the_readme_has_the_syllabus_the_version_and_every_page():
    readme = page("README.md")
    for lesson in COURSE.lessons:
        link = f"[{lesson.title}](lessons/{lesson.notebook})"
        required = len(lesson.entries) - len(lesson.optional)
        more = f"{len(lesson.optional)}, in {lesson.optional_minutes} minutes "
        row = f"| {link} | {lesson.minutes} | {required} | {more if lesson.optional else ''}|"
        assert row in readme
    assert claude_version() in readme
    assert all(f"(docs/{path.name})" in readme for path in REPO.glob("docs/*.md"))


def test_each_notebook_gives_its_timing_and_marks_what_is_optional():
    for lesson in COURSE.lessons:
        notebook = page(f"lessons/{lesson.notebook}")
        assert f"*{lesson.timing}.*" in notebook
        assert bool(lesson.optional) == bool(lesson.optional_minutes)
        assert re.findall(r"### (Exercise|Optional exercise): `(\w+)`", notebook) == [
            ("Optional exercise" if entry in lesson.optional else "Exercise", entry.id)
            for entry in lesson.entries
        ]


@pytest.mark.parametrize(
    ("heading", "hours", "lessons"),
    [("Three hours", 3, COURSE.parts[0].lessons), ("Four hours", 4, COURSE.lessons_called("15"))],
)
def test_an_agenda_gives_each_lesson_its_time_and_ends_on_time(heading, hours, lessons):
    agenda = page("docs/teaching.md").partition(f"## {heading}")[2].partition("## ")[0]
    now, given = 0, {}
    for hour, minute, length, number in re.findall(r"\| (\d):(\d\d) \| (\d+) \| (\d*)", agenda):
        assert 60 * int(hour) + int(minute) == now
        now += int(length)
        given[number] = int(length)
    assert now == 60 * hours
    taught = [each for each in COURSE.lessons if str(each.number) in given]
    assert set(lessons) <= set(taught)
    assert all(given[str(each.number)] == each.minutes for each in taught)


def test_every_command_is_documented():
    top = get_command(app)
    for name in top.list_commands(None):
        for inner in getattr(top.get_command(None, name), "commands", [""]):
            assert f"| `{name} {inner}".strip() in page("docs/commands.md")


def test_relative_links_lead_somewhere():
    for path in (REPO / "README.md", *REPO.glob("docs/*.md"), *REPO.glob("lessons/**/*.ipynb")):
        text = path.read_text(encoding="utf-8")
        without_examples = re.sub(r"(?ms)^```markdown\n.*?^```", "", text)
        for target in re.findall(r"\]\((?!http)([\w./-]+)[)#]", without_examples):
            assert (path.parent / target).exists(), f"{path.name}: {target}"


def test_the_reference_of_records_is_fresh_and_explains_every_name():
    written = runpy.run_path(str(REPO / "tools/write_reference.py"))["page"]()
    assert page("docs/records.md") == written, "Run tools/write_reference.py."
    assert "| `fate` |" in written
    assert "|  |" not in written, "Give the new field a comment, or the new method a docstring."
