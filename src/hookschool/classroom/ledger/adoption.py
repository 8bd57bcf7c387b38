"""Make a ledger for results that have none, from their files: it was lost, or 0.1.0 made them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.ledger.results_folder import ResultsFolder, digest_of
from hookschool.classroom.ledger.stored import Ledger
from hookschool.classroom.lms.columns import FilledColumn
from hookschool.classroom.lms.filling import UPLOADS, recognise_filling
from hookschool.classroom.lms.roster_file import read_roster
from hookschool.classroom.marking.student_rows import NOT_ON_THE_ROSTER
from hookschool.classroom.quiz.pages import KEY, SHEETS
from hookschool.classroom.reports.feedback_zip import FEEDBACK_ZIPS, is_our_zip
from hookschool.classroom.reports.gradebook import GRADEBOOK, read_gradebook, what_was_set
from hookschool.classroom.reports.pages import CLASS_PAGE, is_our_page
from hookschool.classroom.results import Mark, StudentResult, Work
from hookschool.course import Assignment
from hookschool.grading.points import points


def adopt(folder: ResultsFolder, column: str | None, assignment: Assignment | None) -> Ledger:
    # A run that was killed left pages, and no grades.csv.
    pages = [CLASS_PAGE, SHEETS, KEY]
    pages += [f"feedback/{path.name}" for path in folder.root.glob("feedback/*.html")]
    names = [name for name in pages if is_our_page(folder.read(name) or b"")]
    gradebook = folder.read(GRADEBOOK) or b""
    results = read_gradebook(gradebook)
    if assignment and results and not _are_for(assignment, gradebook):
        assignment = None
    if assignment:
        results = [_as_homework(result, assignment) for result in results]
    works = []
    for result in results:
        if result.status == "graded" and result.page in names:
            result = replace(result, finished_page=folder.store(folder.read(result.page) or b""))
        if result.status != "missing":
            works.append(replace(_work(result), on_time=bool(assignment) and not result.late))
    if results:
        names += [GRADEBOOK, *(name for name in UPLOADS.values() if folder.read(name))]
    names += [name for name in FEEDBACK_ZIPS.values() if is_our_zip(folder.root / name)]
    files = {name: [digest_of(folder.root / name)] for name in names}
    columns = list(_filled(folder, results, column))
    return Ledger(
        works=works, columns=columns, files=files, assignment=assignment.id if assignment else ""
    )


def _are_for(assignment: Assignment, gradebook: bytes) -> bool:
    """grades.csv does not name its assignment, so this goes by the exercises and the total."""
    return what_was_set(gradebook) == (set(assignment.points), {points(assignment.total)})


def _as_homework(result: StudentResult, assignment: Assignment) -> StudentResult:
    """Its cells hold points. Its notes are worked out again, and may be for the instructor only."""
    worth = {name: task.points for name, task in assignment.tasks.items()}
    earned = {name: mark.score for name, mark in result.marks.items() if name in worth}
    shares = {name: min(score / (worth[name] or 1), 1) for name, score in earned.items()}
    marks = {name: Mark("passed" if s == 1 else "failed", s) for name, s in shares.items()}
    notes = [NOT_ON_THE_ROSTER for note in result.notes if NOT_ON_THE_ROSTER in note]
    return replace(result, marks=marks, points=worth, notes=notes)


def _work(result: StudentResult) -> Work:
    """grades.csv has only a note to say that somebody was not on the roster."""
    notes = [note.partition(NOT_ON_THE_ROSTER)[0].strip() for note in result.notes]
    return Work(
        Sender(result.id, result.name),
        replace(result, notes=list(filter(None, notes))),
        off_the_roster=any(NOT_ON_THE_ROSTER in note for note in result.notes),
    )


def _filled(
    folder: ResultsFolder, results: Sequence[StudentResult], column: str | None
) -> Iterator[FilledColumn]:
    for name in UPLOADS.values():
        with suppress(ClassroomError, FileNotFoundError):
            if filled := recognise_filling(read_roster(folder.root / name), results, column):
                yield filled
