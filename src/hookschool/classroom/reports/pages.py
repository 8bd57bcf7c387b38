"""The feedback page of each student, and the class page."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from markupsafe import Markup

from hookschool import __version__
from hookschool.classroom.lms.filling import Filling
from hookschool.classroom.results import StudentResult
from hookschool.course import Course, Entry, Homework, Lesson
from hookschool.grading.points import points
from hookschool.harness import claude_version
from hookschool.render.html import render

CLASS_PAGE = "class.html"
MISTAKES_SHOWN = 10
_OUR_FOOTER = re.compile(rb"<footer>hookschool [^<]*</footer>\s*</html>\s*\Z")


@dataclass(frozen=True)
class CommonMistake:
    title: str
    students: list[StudentResult]
    entries: list[Entry]
    example: str


def is_our_page(data: bytes) -> bool:
    return _OUR_FOOTER.search(data) is not None


def _page(template: str, versions: Sequence[str], **values: object) -> bytes:
    footer = "hookschool {}, Claude Code {}".format(*(versions or (__version__, claude_version())))
    return render(template, points=points, versions=footer, **values).encode()


def feedback_page(
    result: StudentResult,
    course: Course,
    entries: Sequence[Entry],
    stored: Callable[[str], bytes],
    show_hidden: bool,
) -> bytes:
    """`stored` reads what the results folder keeps. All HTML there is this package's own."""
    if finished := stored(result.finished_page):
        return finished
    lessons: dict[Lesson, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id in result.marks:
            lessons[course.lesson_of(entry)].append(entry)
    return _page(
        "feedback.html",
        result.versions,
        result=result,
        lessons=lessons,
        homework=_title(course),
        show_hidden=show_hidden,
        html=lambda name: Markup(stored(name).decode()),
        text=lambda name: stored(name).decode(),
    )


def _title(course: Course) -> str:
    """Of the assignment, if it is one."""
    return course.title if isinstance(course, Homework) else ""


def common_mistakes(
    marked: Sequence[StudentResult], entries: Sequence[Entry]
) -> list[CommonMistake]:
    cases = defaultdict(list)
    for result in marked:
        for entry in entries:
            for title, detail in result.marks[entry.id].mistakes.items():
                cases[title].append((result, entry, detail))
    mistakes = [
        CommonMistake(
            title,
            list({result.id: result for result, _, _ in found}.values()),
            list(dict.fromkeys(entry for _, entry, _ in found)),
            example=found[0][2],
        )
        for title, found in cases.items()
    ]
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))[:MISTAKES_SHOWN]


def needing_help(results: Sequence[StudentResult]) -> list[StudentResult]:
    """Those whose work earns under half, whatever lateness costs them, then those with none."""
    absent = [r for r in results if r.is_absent]
    weak = [r for r in results if not r.is_absent and r.merit and r.merit[0] < r.merit[1] / 2]
    return [*sorted(weak, key=lambda result: result.merit or ()), *absent]


def spread(scores: Sequence[float], out_of: float) -> list[int]:
    """How many scores lie in each tenth of the range. Full marks are in the last."""
    tenths = [min(int(round(10 * score / out_of, 6)), 9) for score in scores]
    return [tenths.count(tenth) for tenth in range(10)]


def class_page(
    results: Sequence[StudentResult],
    course: Course,
    entries: Sequence[Entry],
    filling: Filling | None,
    warnings: Sequence[str] = (),
) -> bytes:
    scores = [result.score for result in results if result.score is not None]
    marked = [result for result in results if result.marks]
    return _page(
        "class.html",
        versions=(),
        results=results,
        entries=entries,
        homework=_title(course),
        by_score=sorted(results, key=lambda r: -1 if r.score is None else r.score, reverse=True),
        needing_help=needing_help(results),
        out_of=results[0].max_score,
        scores=scores,
        bands=spread(scores, results[0].max_score),
        warnings=warnings,
        median=median(scores) if scores else None,
        passes={e.id: sum(r.marks[e.id].status == "passed" for r in marked) for e in entries},
        mistakes=common_mistakes(marked, entries),
        lesson_of=course.lesson_of,
        filling=filling,
    )
