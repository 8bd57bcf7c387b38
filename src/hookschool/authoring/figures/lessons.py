"""Draw the figures of a course's lessons, and prove that each is current and described."""

import re
from pathlib import Path

from hookschool.authoring.figures.drawing import svg_of
from hookschool.authoring.figures.source import read_figure
from hookschool.authoring.proof import Proof, Unproved
from hookschool.course import Course, Lesson
from hookschool.course.contents import FIGURE_SOURCE
from hookschool.harness import write_whole
from hookschool.workspace.notebooks import read_notebook, source_of

DRAWING = "figure.svg"


def draw_figures(course: Course) -> list[Path]:
    """The files that it wrote. If one figure is broken, it writes none."""
    lessons = [lesson for lesson in course.lessons if _has_own_figure(course, lesson)]
    drawings = {lesson.path / DRAWING: _drawing_of(lesson) for lesson in lessons}
    for path, svg in drawings.items():
        write_whole(path, svg.encode())
    return list(drawings)


def figure_proofs(course: Course, lesson: Lesson) -> list[Proof]:
    claim = "shows its figure, with a description"
    proof = Proof(lesson.id, claim, lambda _: _is_shown(course, lesson))
    return [proof] if _has_own_figure(course, lesson) else []


def _has_own_figure(course: Course, lesson: Lesson) -> bool:
    return course.owns(lesson.path) and (lesson.path / FIGURE_SOURCE).is_file()


def _drawing_of(lesson: Lesson) -> str:
    return svg_of(read_figure(lesson.path / FIGURE_SOURCE))


def _is_shown(course: Course, lesson: Lesson) -> None:
    path, wanted = lesson.path / DRAWING, _drawing_of(lesson)
    if not path.is_file() or path.read_text(encoding="utf-8-sig", errors="replace") != wanted:
        raise Unproved(
            f"lessons/{lesson.id}/{DRAWING} is missing, or is not what {FIGURE_SOURCE} describes. "
            "`hookschool course draw` draws it."
        )
    notebook = read_notebook(course.material[lesson.notebook])
    cells = notebook["cells"] if notebook else []
    prose = "\n".join(source_of(cell) for cell in cells if cell["cell_type"] == "markdown")
    if not re.search(rf"!\[\s*[^\s\]][^\]]*\]\((\./)?{re.escape(DRAWING)}\)", prose):
        raise Unproved(
            f"lessons/{lesson.notebook} needs `![...]({DRAWING})` in a text cell. Between the "
            "brackets, say in full what the figure shows, for a reader who cannot see it."
        )
