"""The site's pages, in the Markdown that Sphinx reads."""

from collections.abc import Iterator
from pathlib import Path

from markupsafe import escape

from hookschool.authoring.site.agenda import Agenda
from hookschool.authoring.site.cells import Cell, Output, stored_cells
from hookschool.authoring.site.places import Places
from hookschool.authoring.site.templating import fenced, literal, templates
from hookschool.course import START_PAGE, Lesson
from hookschool.render.html import render

_LANGUAGES = {".py": "python", ".json": "json", ".sh": "bash", ".toml": "toml", ".js": "js"}


def home_page(places: Places) -> str:
    cells = stored_cells(places.course.material[START_PAGE])
    text = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")
    paragraphs = [each for each in text.split("\n\n") if not each.startswith("#")]
    # The first says what the course is. The rest are about JupyterLab.
    opening = places.relinked("".join(paragraphs[:1]), "lessons", up="")
    return templates.get_template("home.md").render(places=places, opening=opening)


def slides_page(places: Places, agenda: Agenda) -> str:
    return templates.get_template("slides.md").render(course=places.course, agenda=agenda)


def manual_page(places: Places, path: Path) -> str:
    return places.relinked(path.read_text(encoding="utf-8"), "docs")


def lesson_page(places: Places, lesson: Lesson, cells: list[Cell]) -> str:
    blocks = list(_blocks(places, lesson, cells))
    if not (blocks and blocks[0].startswith("# ")):
        blocks.insert(0, f"# {lesson.number}. {literal(lesson.title)}")
    introduced = {cell.entry for cell in cells if cell.kind == "task"}
    for entry in (entry for entry in lesson.entries if entry not in introduced):
        blocks += [f"## Exercise: `{entry.id}`", _task(places, lesson, Cell("task", entry=entry))]
    blocks.append(_html(f'<p><a href="../slides/{lesson.id}.html">This lesson as slides</a></p>'))
    return "\n\n".join(blocks)


def _blocks(places: Places, lesson: Lesson, cells: list[Cell]) -> Iterator[str]:
    follows_a_question = False
    for cell in cells:
        match cell.kind:
            case "markdown":
                yield places.relinked(cell.text, f"lessons/{lesson.id}")
            case "file":
                yield _html(f'<p class="file-name">File <code>{escape(cell.path)}</code></p>')
                yield fenced(cell.text, _LANGUAGES.get(Path(cell.path).suffix, "text"))
            case "task":
                yield _task(places, lesson, cell)
            case "hints" if cell.entry:
                yield _html(render("hints.html", hints=cell.entry.exercise.hints), "hints")
            case "predict":
                yield _html(render("question.html", question=cell.question), "question")
            case "code":
                yield fenced(cell.text, "python")
                yield from _outputs(cell, is_a_spoiler=follows_a_question)
        follows_a_question = cell.kind == "predict"


def _outputs(cell: Cell, is_a_spoiler: bool) -> Iterator[str]:
    kind = "output event-explorer" if "event_explorer(" in cell.text else "output"
    shown = [_output(output, kind) for output in cell.outputs]
    if shown and is_a_spoiler:
        yield _html('<details class="spoiler"><summary>Predict, then see what happened</summary>')
        yield from shown
        yield _html("</details>")
    else:
        yield from shown


def _output(output: Output, kind: str) -> str:
    if output.kind == "markdown":
        return output.text
    return _html(
        output.text if output.kind == "html" else f"<pre>{escape(output.text)}</pre>", kind
    )


def _task(places: Places, lesson: Lesson, cell: Cell) -> str:
    template = templates.get_template("task.md")
    return template.render(entry=cell.entry, lesson=lesson, binder=places.binder(lesson))


def _html(html: str, kind: str = "") -> str:
    return fenced(f'<div class="{kind}">{html}</div>' if kind else html, "{raw} html")
