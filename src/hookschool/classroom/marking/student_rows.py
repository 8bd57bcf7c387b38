"""Give each student one result: their own or their group's, from this run or an earlier one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.roster import Roster, Seat, alphabetical
from hookschool.classroom.results import StudentResult, Work

NOT_ON_THE_ROSTER = "Not on the roster."


@dataclass(frozen=True)
class Row:
    result: StudentResult
    on_time: StudentResult | None = None  # an earlier upload, where `result` is of a late one


def rows_of(works: Sequence[Work], roster: Roster | None, exercises: Sequence[str]) -> list[Row]:
    by_seat, by_sender = defaultdict(list), defaultdict(list)
    for work in map(_signed, works):
        seats = roster.seats_of(work.sender) if roster else []
        for seat in seats:
            by_seat[seat].append(work)
        if not seats:
            by_sender[work.sender.id].append(work)

    rows = []
    for own in by_sender.values():
        result = _best(own, exercises)
        rows.append(_row(_unseated(result, roster) if roster else result, own, exercises))
    if roster:
        for seat in roster.seats:
            if (own := by_seat[seat]) or not seat.is_the_test_student:
                rows.append(_row(_seated(seat, own, roster, exercises), own, exercises))
    results = [row.result for row in rows]
    if short := [r for r in results if r.status == "graded" and len(r.marks) < len(exercises)]:
        raise ClassroomError(
            f"--out holds grades on other exercises for {_some(short)}, whose work is not in this "
            "download. Grade the whole download, give this run its own --out, or add "
            "--forget-earlier."
        )
    return sorted(rows, key=lambda r: (alphabetical(r.result.name or r.result.id), r.result.id))


def _signed(work: Work) -> Work:
    return replace(
        work, result=replace(work.result, sender=work.sender.id, upload=work.fingerprint)
    )


def _row(result: StudentResult, works: Sequence[Work], exercises: Sequence[str]) -> Row:
    earlier = (_narrowed(work.result, exercises) for work in works if work.on_time)
    whole = [r for r in earlier if r.status == "graded" and len(r.marks) == len(exercises)]
    if not (whole and result.late and result.status == "graded"):
        return Row(result)
    early = whole[0]
    on_time = replace(result, late=False, marks=early.marks, texts=early.texts)
    on_time = replace(
        on_time, student_id=early.student_id, sender=early.sender, upload=early.upload
    )
    return Row(result, on_time)


def _some(results: Sequence[StudentResult]) -> str:
    first = results[0].name or results[0].id
    return f"{first} and {len(results) - 1} more" if len(results) > 1 else first


def _best(works: Sequence[Work], exercises: Sequence[str]) -> StudentResult:
    """The first one's result. If that has no score, an earlier score stands."""
    latest, *older = (_narrowed(work.result, exercises) for work in works)
    if latest.status == "graded":
        return latest
    for result in older:
        if result.status == "graded" and len(result.marks) == len(exercises):
            reason = f"The latest upload has no score, so the earlier one stands. {latest.reason}"
            return replace(result, reason=reason)
    return latest if len(latest.marks) == len(exercises) else replace(latest, marks={})


def _narrowed(result: StudentResult, exercises: Sequence[str]) -> StudentResult:
    marks = {id: result.marks[id] for id in exercises if id in result.marks}
    page = result.finished_page if marks == result.marks else ""
    return replace(result, marks=marks, finished_page=page)


def _unseated(result: StudentResult, roster: Roster) -> StudentResult:
    id, warning = result.id, NOT_ON_THE_ROSTER
    if namesake := next((seat for seat in roster.seats if seat.id == id), None):
        id = f"{result.name} {id}"
        warning += (
            f" Its number is also that of {namesake.name or 'a participant'}, who was not given "
            "its grade. If it is a group's, the worksheet needs a Group column that names it."
        )
    return replace(result, id=id, warnings=[*result.warnings, warning])


def _seated(
    seat: Seat, works: Sequence[Work], roster: Roster, exercises: Sequence[str]
) -> StudentResult:
    if not works:
        return StudentResult(seat.id, seat.name, "missing", reason="Nothing was handed in.")

    def rank(work: Work) -> tuple[int, bool, int, str]:
        return work.seen, roster.own_seat(work.sender) == seat, work.order, work.created

    taken, *others = sorted(works, key=rank, reverse=True)
    taken = replace(taken, result=replace(taken.result, late=taken.result.late or seat.late))
    sender, result = taken.sender, _best([taken, *others], exercises)
    notes, warnings, copies = list(result.notes), list(result.warnings), list(result.copies)
    if result.student_id and not any(s.goes_by(result.student_id) for s in roster.seats_of(sender)):
        copies.append(f"Its student id, `{result.student_id}`, is not the roster's for this row.")
    if roster.own_seat(sender) != seat or len(roster.seats_of(sender)) > 1:
        notes.append("This is the group's work.")
    elif roster.may_be_an_unknown_group(sender):
        warnings.append(
            f"The file is named `{sender.name}`. If that is a group, add --groups, so that its "
            "other members get the grade too."
        )
    warnings += [
        f"`{other.sender.id}` is theirs too. `{sender.id}` was taken."
        for other in others
        if other.seen == taken.seen and other.sender != sender
        if roster.own_seat(other.sender) == seat
    ]
    return replace(
        result,
        id=seat.id,
        name=seat.name or result.name,
        notes=notes,
        warnings=warnings,
        copies=copies,
    )
