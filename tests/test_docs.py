"""The manual against the product."""

import re

from typer.main import get_command

from hookschool.cli import app
from hookschool.harness import claude_version
from hookschool.notebook.events import all_events
from support import COURSE, REPO


def page(name):
    return (REPO / name).read_text(encoding="utf-8")


def test_the_reference_lists_the_events_as_the_explorer_does():
    for event in (event for event in all_events() if event.blocks is not None):
        matcher = f"`{event.matcher}`" if event.matcher else ""
        exit_2 = event.exit_2 + "†" * (not event.tried)
        row = f"| `{event.name}` | {event.fires} | {matcher} | {exit_2} |"
        assert row in page("docs/reference.md")


def test_the_readme_has_the_syllabus_the_version_and_every_page():
    readme = page("README.md")
    for lesson in COURSE.lessons:
        link = f"[{lesson.title}](lessons/{lesson.notebook})"
        assert f"| {link} | {lesson.minutes} | {len(lesson.entries)} |" in readme
        assert f"*{lesson.minutes} minutes.*" in page(f"lessons/{lesson.notebook}")
    assert claude_version() in readme
    assert all(f"(docs/{path.name})" in readme for path in REPO.glob("docs/*.md"))


def test_every_command_is_documented():
    top = get_command(app)
    for name in top.list_commands(None):
        for inner in getattr(top.get_command(None, name), "commands", [""]):
            assert f"| `{name} {inner}".strip() in page("docs/commands.md")


def test_relative_links_lead_somewhere():
    for path in (REPO / "README.md", *REPO.glob("docs/*.md"), *REPO.glob("lessons/**/*.ipynb")):
        for target in re.findall(r"\]\((?!http)([\w./-]+)[)#]", page(path)):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
