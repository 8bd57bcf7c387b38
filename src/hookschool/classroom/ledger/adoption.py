"""Make a ledger for results that have none, as hookschool 0.1.0 left them, from their files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.ledger.results_folder import ResultsFolder, digest
from hookschool.classroom.ledger.stored import Ledger
from hookschool.classroom.lms.columns import FilledColumn
from hookschool.classroom.lms.filling import UPLOADS, recognise_filling
from hookschool.classroom.lms.roster_file import read_roster
from hookschool.classroom.marking.seating import NOT_ON_THE_ROSTER
from hookschool.classroom.reports.gradebook import GRADEBOOK, read_gradebook
from hookschool.classroom.reports.pages import CLASS_PAGE, is_our_page
from hookschool.classroom.results import StudentResult, Work


def adopt(folder: ResultsFolder, column: str | None) -> Ledger:
    # A run that was killed left pages, and no grades.csv.
    pages = [CLASS_PAGE, *(f"feedback/{path.name}" for path in folder.root.glob("feedback/*.html"))]
    names = [name for name in pages if is_our_page(folder.read(name) or b"")]
    results = read_gradebook(folder.read(GRADEBOOK) or b"")
    works = []
    for result in results:
        if result.status == "graded" and result.page in names:
            result = replace(result, finished_page=folder.store(folder.read(result.page) or b""))
        if result.status != "missing":
            works.append(_work(result))
    if results:
        names += [GRADEBOOK, *(name for name in UPLOADS.values() if folder.read(name))]
    files = {name: [digest(folder.read(name) or b"")] for name in names}
    return Ledger(works=works, columns=list(_filled(folder, results, column)), files=files)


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
