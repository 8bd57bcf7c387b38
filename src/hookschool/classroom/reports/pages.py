"""The feedback page of each student, and the class page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from markupsafe import Markup

from hookschool import __version__
from hookschool.classroom.results import Row, points
from hookschool.course import Course, Entry, Lesson
from hookschool.harness import claude_version
from hookschool.render.html import render

MISTAKES_SHOWN = 10


@dataclass(frozen=True)
class Mistake:
    title: str
    students: list[Row]
    entries: list[Entry]
    example: str


def _write(path: Path, template: str, **values: object) -> None:
    versions = f"hookschool {__version__}, Claude Code {claude_version()}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(render(template, points=points, versions=versions, **values), encoding="utf-8")


def write_feedback(
    out: Path, row: Row, course: Course, entries: Sequence[Entry], reports: Sequence[str]
) -> None:
    """`reports` has the HTML of each entry's report, which this package rendered."""
    lessons: dict[Lesson, list[tuple[Entry, Markup]]] = defaultdict(list)
    for entry, html in zip(entries, reports, strict=False):
        lessons[course.lesson_of(entry)].append((entry, Markup(html)))
    _write(out / row.page, "feedback.html", row=row, lessons=lessons, max_score=len(entries))


def common_mistakes(rows: Sequence[Row], entries: Sequence[Entry]) -> list[Mistake]:
    """By the diagnosis's name for the cause or, failing that, by the criterion."""
    cases = defaultdict(list)
    for row in rows:
        for entry in entries:
            verdicts = row.marks[entry.id].report.criteria if row.marks else ()
            for verdict in (each for each in verdicts if not each.passed and not each.skipped):
                title = verdict.mistake or f"missed “{verdict.text}”"
                cases[title].append((row, entry, verdict.detail))
    mistakes = [
        Mistake(
            title,
            list({row.id: row for row, _, _ in found}.values()),
            list(dict.fromkeys(entry for _, entry, _ in found)),
            example=found[0][2],
        )
        for title, found in cases.items()
    ]
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))[:MISTAKES_SHOWN]


def write_class_page(
    path: Path, rows: Sequence[Row], course: Course, entries: Sequence[Entry]
) -> None:
    scores = [row.score for row in rows if row.score is not None]
    marked = [row for row in rows if row.marks]
    _write(
        path,
        "class.html",
        rows=rows,
        entries=entries,
        graded=len(scores),
        median=median(scores) if scores else None,
        passes={
            e.id: sum(r.marks[e.id].report.status == "passed" for r in marked) for e in entries
        },
        mistakes=common_mistakes(rows, entries),
        lesson_of=course.lesson_of,
    )
