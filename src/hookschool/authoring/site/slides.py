"""A lesson's slides: the opening run, figures, tables, predictions, exercises and key points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markupsafe import Markup

from hookschool.authoring.site.agenda import Agenda
from hookschool.authoring.site.cells import Cell, Output
from hookschool.authoring.site.places import Places
from hookschool.authoring.site.templating import fenced, task_of, templates
from hookschool.course import Lesson
from hookschool.render.html import render

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_HEADING = re.compile(r"^#{2,} +(.*)\n?", re.MULTILINE)
_LIST = re.compile(r"^(?:[-*]|\d+\.) .*(?:\n.+)*", re.MULTILINE)
_FIGURE = re.compile(r"^!\[.*\)$", re.MULTILINE)
_FIGURE_OR_TABLE = re.compile(
    rf"(?P<figure>{_FIGURE.pattern})|(?P<table>^\|.*\n\|[-:| ]+$(?:\n\|.*)+)", re.MULTILINE
)


@dataclass(frozen=True)
class Slide:
    kind: str
    title: str
    body: str  # these two are Markdown
    notes: str = ""
    fragments: tuple[Markup, ...] = ()  # HTML, below the body


@dataclass(frozen=True)
class _Section:
    title: str
    cells: list[Cell]


def deck(places: Places, lesson: Lesson, cells: list[Cell], agenda: Agenda) -> str:
    def as_html(markdown: str) -> Markup:
        linked = places.relinked(markdown, f"lessons/{lesson.id}", suffix=".html")
        return Markup(_MARKDOWN.render(linked))

    opening, *sections = _sections(cells)
    first = opening.cells[0].text if opening.cells and opening.cells[0].kind == "markdown" else ""
    slides = list(_failure(sections[0] if sections else _Section(lesson.title, opening.cells[1:])))
    for section in (opening, *sections):
        slides += _highlights(lesson, section)
    return templates.get_template("deck.html").render(
        lesson=lesson,
        aims=re.sub(r"\A# .*", "", first),
        slots=agenda.get(lesson.number, []),
        slides=slides,
        as_html=as_html,
        inline=lambda markdown: Markup(_MARKDOWN.renderInline(markdown)),
    )


def _sections(cells: list[Cell]) -> list[_Section]:
    """Cut at each heading below the title. The first section is what comes before any."""
    sections = [_Section("", [])]
    for cell in cells:
        if cell.kind != "markdown":
            sections[-1].cells.append(cell)
            continue
        before, *pieces = _HEADING.split(cell.text)
        sections[-1].cells.append(Cell("markdown", before.strip()))
        for title, text in zip(pieces[::2], pieces[1::2], strict=True):
            sections.append(_Section(title, [Cell("markdown", text.strip())]))
    return sections


def _failure(section: _Section) -> Iterator[Slide]:
    """A lesson opens with a story, some files and a run that goes wrong."""
    cells = section.cells
    ran = next((index for index, cell in enumerate(cells) if cell.outputs), None)
    if ran is None:
        return
    story, *asides = [cell.text for cell in cells[:ran] if cell.kind == "markdown"] or [""]
    lead, _, rest = story.partition("\n\n")
    files = [f"`{cell.path}`\n\n{fenced(cell.text)}" for cell in cells[:ran] if cell.kind == "file"]
    body = "\n\n".join([lead, *(files or [fenced(cells[ran].text)])])
    yield Slide("story", section.title, body, "\n\n".join([rest, *asides]).strip())
    outputs, moral = cells[ran].outputs, _prose(cells[ran:])
    if all(output.kind == "text" for output in outputs):  # a printed line needs its explanation
        printed = fenced("\n".join(output.text for output in outputs))
        meaning, _, moral = moral.partition("\n\n")
        yield Slide("failure", "What happens", f"{printed}\n\n{meaning}", moral)
    else:
        yield Slide("failure", "What happens", "", moral, tuple(map(_fragment, outputs)))


def _highlights(lesson: Lesson, section: _Section) -> Iterator[Slide]:
    if section.title.casefold() == "key points":
        text = _prose(section.cells)
        points = "\n".join(_LIST.findall(text))  # without the pointers to what comes next
        yield Slide("points", section.title, points or text, _LIST.sub("", text) if points else "")
        return
    for cell in section.cells:
        if cell.kind == "markdown":
            notes = _FIGURE_OR_TABLE.sub("", cell.text).strip()
            for found in _FIGURE_OR_TABLE.finditer(cell.text):
                yield Slide(str(found.lastgroup), section.title or lesson.title, found[0], notes)
        elif question := cell.question:
            right = question.options[question.answer - 1]
            notes = f"Take a vote, then open each option. The answer: {right.text} {right.why}"
            shown = Markup(render("question.html", question=question))
            yield Slide("question", section.title or lesson.title, "", notes, (shown,))
        elif cell.kind == "task" and cell.entry and cell.entry not in lesson.optional:
            notes = "\n".join(f"1. Hint: {hint}" for hint in cell.entry.exercise.hints)
            yield Slide("task", f"Your turn: `{cell.entry.id}`", task_of(cell.entry), notes)


def _prose(cells: list[Cell]) -> str:
    text = "\n\n".join(cell.text for cell in cells if cell.kind == "markdown")
    return _FIGURE.sub("", text).strip()


def _fragment(output: Output) -> Markup:
    if output.kind == "html":
        return Markup(output.text)
    return Markup(_MARKDOWN.render(fenced(output.text) if output.kind == "text" else output.text))
