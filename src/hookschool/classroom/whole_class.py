"""Grade every student, on all cores, writing each feedback page as soon as it is known."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.classroom.intake.download import Student
from hookschool.classroom.intake.members import Unreadable
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.marking import Marker
from hookschool.classroom.reports.pages import write_feedback
from hookschool.classroom.results import Row
from hookschool.course import Course, Entry
from hookschool.harness import Runner

NOT_ON_THE_ROSTER = "Not on the roster."


@dataclass(frozen=True)
class Graded:
    rows: list[Row]
    fresh: int  # answers that were run, and not recalled


def grade_class(
    students: Sequence[Student],
    course: Course,
    entries: Sequence[Entry],
    out: Path,
    *,
    roster: Roster | None = None,
    jobs: int | None = None,
    sandboxed: bool = True,
    on_done: Callable[[], object] = lambda: None,
) -> Graded:
    runner = Runner(jobs, jailed=sandboxed)
    marker = Marker(runner, out / ".cache", sandboxed)
    seats = roster.seats_of(students) if roster else {}

    def grade_one(student: Student) -> Row:
        row, reports = _grade(student, course, entries, marker, exercises)
        if seat := seats.get(student.id):
            row = replace(row, id=seat.id, name=seat.name or row.name, late=row.late or seat.late)
        elif roster:
            row = replace(row, notes=[*row.notes, NOT_ON_THE_ROSTER])
        write_feedback(out, row, course, entries, reports)
        on_done()
        return row

    # A second pool, so that even a class of one keeps every core busy.
    with ThreadPoolExecutor(runner.jobs) as exercises:
        rows = runner.map(grade_one, students)
    for seat in roster.seats if roster else ():
        if seat not in seats.values():
            rows.append(Row(seat.id, seat.name, "missing", reason="Nothing was handed in."))
            write_feedback(out, rows[-1], course, entries, [])
    return Graded(
        sorted(rows, key=lambda row: ((row.name or row.id).casefold(), row.id)), marker.graded
    )


def _grade(
    student: Student,
    course: Course,
    entries: Sequence[Entry],
    marker: Marker,
    pool: ThreadPoolExecutor,
) -> tuple[Row, list[str]]:
    upload, count = student.latest(course), len(student.uploads)
    notes = [f"Of {count} files, the latest submission was taken: `{upload.label}`."] * (count > 1)
    row = Row(student.id, student.name, "unreadable", upload.late, notes=notes)
    try:
        submission = upload.read(course)
    except Unreadable as problem:
        return replace(row, reason=str(problem)), []
    done = list(pool.map(lambda e: marker.mark(e, submission.answers.get(e.id, {})), entries))
    marks = {mark.report.id: mark for mark, _ in done}
    errors = [f"`{name}`: {mark.report.error}" for name, mark in marks.items() if mark.report.error]
    # Canvas squashes names into `lovelaceada`, so the student's own spelling reads better.
    name = student.name if student.system == "Moodle" else submission.name or student.name
    anonymous = (student.system, student.name) == ("Canvas", "anon")
    row = replace(
        row,
        name="" if anonymous else name,
        status="error" if errors else "graded",
        marks=marks,
        reason=" ".join(errors),
        notes=[*notes, *filter(None, [submission.note])],
    )
    return row, [html for _, html in done]
