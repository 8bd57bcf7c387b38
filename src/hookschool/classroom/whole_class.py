"""Grade a download on all cores, and bring the folder of results up to date."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.classroom.adoption import adopt
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.intake.uploads import Student
from hookschool.classroom.ledger import Ledger
from hookschool.classroom.lms.columns import Column, choose_column
from hookschool.classroom.lms.filling import UPLOADS, Filling, fill
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.mark_cache import MarkCache
from hookschool.classroom.marking import Marker
from hookschool.classroom.one_student import grade_student
from hookschool.classroom.reports.gradebook import GRADEBOOK, gradebook, loses_scores
from hookschool.classroom.reports.pages import CLASS_PAGE, class_page, feedback_page
from hookschool.classroom.reruns import Joined, join
from hookschool.classroom.results import Mark, StudentResult, Work
from hookschool.classroom.results_folder import ResultsFolder
from hookschool.classroom.seating import results_of
from hookschool.course import Course, Entry
from hookschool.harness import Runner


@dataclass(frozen=True)
class Request:
    course: Course
    entries: Sequence[Entry]
    roster: Roster | None = None
    column: str | None = None
    replace_grades: bool = False
    forget_earlier: bool = False
    jobs: int | None = None
    sandboxed: bool = True

    @property
    def exercises(self) -> list[str]:
        return [entry.id for entry in self.entries]


@dataclass(frozen=True)
class Graded:
    results: list[StudentResult]
    joined: Joined
    filling: Filling | None
    fresh: int  # answers that were run, and not recalled
    kept: int  # senders whose work only an earlier download held
    set_aside: Path | None  # where copies of replaced files are
    has_errors: bool  # also where an earlier grade stands in


def grade_class(
    students: Sequence[Student],
    request: Request,
    folder: ResultsFolder,
    on_done: Callable[[], object] = lambda: None,
) -> Graded:
    """Nothing that a person opens changes until everybody has been graded."""
    roster, stored = request.roster, folder.ledger()
    before = stored or adopt(folder, request.column)
    earlier = _earlier_work(before, request)
    uploads = [UPLOADS[roster.system]] if roster else []
    folder.insist_on_owning([GRADEBOOK, CLASS_PAGE, *uploads], before)
    column = _column(roster, students, request, before) if roster else None

    current, fresh = _grade_all(students, request, folder, on_done)
    run = before.runs + 1
    joined = join(earlier, current, roster, run)
    results = results_of(joined.works, roster, request.exercises)
    filling, columns = None, before.columns
    if roster and column:
        filling = fill(roster, column, results, request.exercises, request.replace_grades)
        columns = [filling.filled, *(each for each in columns if each != column.earlier)]

    files = {name: folder.store(data) for name, data in _files(results, filling, request, folder)}
    folder.insist_on_owning(files, before)
    set_aside = None
    if not stored and before.files:  # any of them may have been edited
        set_aside = folder.set_aside(before.files)
    elif loses_scores(folder.read(GRADEBOOK) or b"", results):
        set_aside = folder.set_aside([GRADEBOOK])
    by_group = (
        any(len(roster.seats_of(w.sender)) > 1 for w in joined.works) if roster else before.by_group
    )
    folder.publish(files, before, Ledger(request.course.id, run, joined.works, columns, by_group))
    present = {work.sender.id for work in joined.works if work.seen == run}
    kept = {work.sender.id for work in joined.works} - present
    statuses = {result.status for result in (*results, *(work.result for work in current))}
    return Graded(results, joined, filling, fresh, len(kept), set_aside, "error" in statuses)


def _earlier_work(ledger: Ledger, request: Request) -> Sequence[Work]:
    if request.forget_earlier:
        return ()
    has_grades = any(work.result.status == "graded" for work in ledger.works)
    if has_grades and ledger.course not in ("", request.course.id):
        raise ClassroomError(
            f"--out holds grades for the course `{ledger.course}`. Give this run its own --out, "
            "or add --forget-earlier."
        )
    if ledger.by_group and request.roster and not request.roster.has_groups:
        raise ClassroomError(
            "--out holds grades that groups share, and this roster has no groups. Give them "
            "again, as --groups or a Group column, or add --forget-earlier."
        )
    return ledger.works


def _column(
    roster: Roster, students: Sequence[Student], request: Request, ledger: Ledger
) -> Column:
    seats = {seat for student in students for seat in roster.seats_of(student.sender)}
    return choose_column(roster, request.column, ledger.columns, request.exercises, seats)


def _grade_all(
    students: Sequence[Student],
    request: Request,
    folder: ResultsFolder,
    on_done: Callable[[], object],
) -> tuple[list[Work], int]:
    runner = Runner(request.jobs, jailed=request.sandboxed)
    marker = Marker(runner, MarkCache(folder.root / ".cache", request.course, request.sandboxed))

    def marks_for(submission: Submission) -> dict[str, Mark]:
        marked = exercises.map(lambda entry: marker.mark(entry, submission), request.entries)
        marks = (replace(mark, report=folder.store(html.encode())) for mark, html in marked)
        return dict(zip(request.exercises, marks, strict=True))

    def grade_one(student: Student) -> Work:
        work = grade_student(student, request.course, marks_for)
        on_done()
        return work

    # A second pool, so that even a class of one keeps every core busy.
    with ThreadPoolExecutor(runner.jobs) as exercises:
        return runner.map(grade_one, students), marker.graded


def _files(
    results: Sequence[StudentResult],
    filling: Filling | None,
    request: Request,
    folder: ResultsFolder,
) -> Iterator[tuple[str, bytes]]:
    course, entries = request.course, request.entries
    for result in results:
        reports = {id: folder.stored(mark.report).decode() for id, mark in result.marks.items()}
        finished = folder.stored(result.finished_page)
        yield result.page, finished or feedback_page(result, course, entries, reports)
    yield CLASS_PAGE, class_page(results, course, entries, filling)
    yield GRADEBOOK, gradebook(results, request.exercises)
    if filling:
        yield filling.file_name, filling.data
