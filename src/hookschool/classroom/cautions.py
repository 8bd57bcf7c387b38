"""What the instructor should know of a run of `grade`, and is about no one student."""

from collections.abc import Iterable, Iterator, Sequence

from hookschool.classroom.intake.uploads import Student
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.marking.adjustments import ADJUSTMENTS
from hookschool.classroom.marking.marks_folder import MARKS, AllMarks
from hookschool.classroom.results import StudentResult, Work


def about_adjustments(unmatched: Sequence[str]) -> Iterator[str]:
    for id in unmatched:
        yield f"The row for `{id}` in `{ADJUSTMENTS}` fits no one student, and was not applied."


def about_lateness(students: Sequence[Student], roster: Roster | None) -> Iterator[str]:
    has_worksheet = roster is not None and roster.shows_lateness
    is_from_canvas = any(student.sender.system == "Canvas" for student in students)
    if not (has_worksheet or is_from_canvas):
        yield (
            "No late penalty was applied to this download. Late marks come from Canvas's file "
            "names, or from Moodle's worksheet, in English, as `--roster`."
        )


def about_stray_marks(
    marks: AllMarks, results: Sequence[StudentResult], works: Sequence[Work]
) -> Iterator[str]:
    known = {work.sender.id for work in works} | {result.id for result in results}
    known |= {outcome.part.owner for result in results for outcome in result.outcomes.values()}
    if strays := {owner for owner, _ in marks} - known:
        yield f"`{MARKS}/` has marks for {_listed(strays)}, whose work is not among these results."


def about_zeros(
    results: Sequence[StudentResult], works: Sequence[Work], roster: Roster
) -> Iterator[str]:
    doubtful = {work.sender.id for work in works if not roster.is_sure_of(work.sender)}
    if doubtful and any(result.is_absent for result in results):
        yield (
            f"The roster does not say for sure whose work this is: {_listed(doubtful)}. Check that "
            "it is not that of a student who now has 0 for missing work."
        )


def _listed(ids: Iterable[str]) -> str:
    return ", ".join(f"`{id}`" for id in sorted(ids))
