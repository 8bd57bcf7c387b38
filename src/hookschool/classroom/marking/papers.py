"""What people have to mark: the manual parts of each result, and the upload that they are about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.manual_parts import Item, ManualPart, short_digest
from hookschool.classroom.marking.agreement import outcome_of
from hookschool.classroom.marking.marks_folder import AllMarks
from hookschool.classroom.marking.student_rows import Row
from hookschool.classroom.quiz.sheets import Stub
from hookschool.classroom.results import StudentResult, Work
from hookschool.course import Assignment


@dataclass(frozen=True)
class Paper:
    """One upload, as the marking page shows it. The ledger stores it field by field."""

    sender: str
    upload: str
    name: str  # of the student, or of a group's members
    identifiers: Sequence[str]  # all that would say whose it is
    parts: Sequence[ManualPart]
    points: Mapping[str, float]  # by exercise
    note: str = ""

    @property
    def key(self) -> str:
        return short_digest(self.sender, self.upload)[:8]


def manual_parts(
    result: StudentResult, assignment: Assignment, sheet: Stub | None
) -> Iterator[ManualPart]:
    """Of every kind. Each has its points in `Assignment.points`."""
    for name, task in assignment.by_hand.items() if result.status == "graded" else ():
        items = [Item(line, worth) for line, worth in task.rubric.items()]
        rubric = sorted((line, float(worth)) for line, worth in task.rubric.items())
        basis = short_digest(result.upload, rubric)
        yield ManualPart(name, task.task, items, result.sender, basis, result.texts.get(name, ""))
    if sheet:  # a student sits the quiz whatever became of their upload
        yield sheet.part(assignment.quiz_points, result.name or result.id)


def with_outcomes(row: Row, assignment: Assignment, marks: AllMarks, sheet: Stub | None) -> Row:
    def marked(result: StudentResult) -> StudentResult:
        parts = manual_parts(result, assignment, sheet)
        return replace(result, outcomes={part.id: outcome_of(part, marks) for part in parts})

    return Row(marked(row.result), marked(row.on_time) if row.on_time else None)


def papers_of(
    rows: Sequence[Row], works: Sequence[Work], roster: Roster | None, points: Mapping[str, float]
) -> list[Paper]:
    """A group's members share one."""
    sharing: dict[tuple[str, str], list[StudentResult]] = {}
    notes = {}
    for row in rows:
        for result in (row.result, row.on_time):
            if result and result.outcomes:
                sharing.setdefault((result.sender or result.id, result.upload), []).append(result)
        if row.on_time and row.on_time.upload != row.result.upload:
            notes[row.result.sender, row.result.upload] = "late upload"
            notes[row.on_time.sender, row.on_time.upload] = "on-time upload"
    return [
        Paper(
            sender,
            upload,
            "; ".join(dict.fromkeys(result.name or result.id for result in results)),
            sorted(_identifiers([w for w in works if w.sender.id == sender], results, roster)),
            list({o.part.key: o.part for r in results for o in r.outcomes.values()}.values()),
            {
                exercise: points[exercise]
                for exercise in results[0].marks
                if results[0].status == "graded"
            },
            notes.get((sender, upload), ""),
        )
        for (sender, upload), results in sharing.items()
    ]


def _identifiers(
    works: Sequence[Work], results: Sequence[StudentResult], roster: Roster | None
) -> set[str]:
    found = {each for result in results for each in (result.id, result.name)}
    for work in works:
        found |= {work.sender.id, work.sender.name, work.result.name, work.result.student_id}
        for seat in roster.seats_of(work.sender) if roster else ():
            logins = (alias for alias in seat.aliases if " " not in alias)
            found |= {seat.id, seat.name, *seat.logins, *logins, *seat.groups}
    return found - {""}
