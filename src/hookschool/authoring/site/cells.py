"""A notebook's cells, as a visitor may see them.

Tasks, hints, questions and starters come from the course and not from the notebook's copy, which
may be old, or hold what its author typed while trying an answer.
"""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import nbformat
from markupsafe import Markup
from rich.text import Text

from hookschool.course import Course, CourseError, Entry, Lesson, Question

_REPORT = "application/vnd.hookschool.report+json"
_CALL = re.compile(r"""(task|hints|predict)\(["'](\w+)["']\)""")
_SHOWS_A_SOLUTION = re.compile(r"(?<![\w.])solution\(")
_IMPORT = "from hookschool.notebook import *"


@dataclass(frozen=True)
class Output:
    kind: Literal["html", "markdown", "text"]
    text: str


@dataclass(frozen=True)
class Cell:
    kind: Literal["markdown", "code", "file", "task", "hints", "predict"]
    text: str = ""
    path: str = ""  # of a file
    outputs: tuple[Output, ...] = ()
    entry: Entry | None = None
    question: Question | None = None


def read_cells(course: Course, lesson: Lesson) -> list[Cell]:
    cells = []
    for stored in stored_cells(course.material[lesson.notebook]):
        source = stored.source.strip()
        if stored.cell_type == "markdown":
            cells.append(Cell("markdown", _with_attachments(source, stored)))
        elif stored.cell_type == "code" and source not in ("", _IMPORT):
            _refuse_answers(lesson, stored)
            if not _SHOWS_A_SOLUTION.search(source) or source.startswith("%%save"):
                cells.append(_code_cell(course, lesson, source, stored.outputs))
    return cells


def stored_cells(path: Path) -> list[Any]:
    try:
        return list(nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error


def _with_attachments(source: str, stored: Any) -> str:
    """A picture that was pasted into a cell is kept in the notebook."""
    for name, forms in stored.get("attachments", {}).items():
        for kind, encoded in forms.items():
            address = f"data:{kind};base64,{''.join(encoded.split())}"
            source = source.replace(f"(attachment:{name})", f"({address})")
    return source


def _refuse_answers(lesson: Lesson, stored: Any) -> None:
    """Once an exercise has been answered, any output of the notebook may show that answer."""
    for output in stored.outputs:
        report = output.get("data", {}).get(_REPORT)
        if report and report["status"] != "not_started":
            raise CourseError(
                f"{lesson.notebook} was saved after {report['id']} was answered, so its outputs "
                "may give the answer away. `hookschool course check DIR --store-outputs` stores "
                "them as a new learner gets them."
            )


def _code_cell(course: Course, lesson: Lesson, source: str, outputs: list[Any]) -> Cell:
    if source.startswith("%%save"):
        line, _, body = source.partition("\n")
        path = posixpath.normpath(line.removeprefix("%%save").strip().strip("\"'"))
        folder, _, inside = path.partition("/")
        for entry in (entry for entry in lesson.entries if entry.id == folder):
            body = entry.starter[inside].text if inside in entry.starter else ""
        return Cell("file", body.rstrip(), path)
    if call := _CALL.fullmatch(source):
        if call[1] == "predict":
            return Cell("predict", question=course.find_question(call[2]))
        return Cell("task" if call[1] == "task" else "hints", entry=course.find(call[2]))
    return Cell("code", source, outputs=tuple(map(_best_form, outputs)))


def _best_form(output: Any) -> Output:
    data = output.get("data", {})
    if "text/html" in data:
        return Output("html", data["text/html"])
    if "text/markdown" in data:
        return Output("markdown", data["text/markdown"])
    if "image/svg+xml" in data:
        return Output("html", data["image/svg+xml"])
    for kind in (kind for kind in ("image/png", "image/jpeg") if kind in data):
        picture = Markup('<img alt="{}" src="data:{};base64,{}">')
        return Output("html", picture.format(data.get("text/plain", ""), kind, data[kind]))
    if output.output_type == "error":
        return Output("text", f"{output.ename}: {output.evalue}")
    return Output("text", Text.from_ansi(output.get("text") or data.get("text/plain", "")).plain)
