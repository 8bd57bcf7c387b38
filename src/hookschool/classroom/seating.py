"""Give each student one result: their own or their group's, from this run or an earlier one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.roster import Roster, Seat
from hookschool.classroom.results import StudentResult, Work

NOT_ON_THE_ROSTER = "Not on the roster."


def results_of(
    works: Sequence[Work], roster: Roster | None, exercises: Sequence[str]
) -> list[StudentResult]:
    by_seat, by_sender = defaultdict(list), defaultdict(list)
    for work in works:
        seats = roster.seats_of(work.sender) if roster else []
        for seat in seats:
            by_seat[seat].append(work)
        if not seats:
            by_sender[work.sender.id].append(work)

    results = [_best(own, exercises) for own in by_sender.values()]
    if roster:
        results = [_unseated(result, roster) for result in results]
        results += [_seated(seat, by_seat[seat], roster, exercises) for seat in roster.seats]
    if short := [r for r in results if r.status == "graded" and r.max_score < len(exercises)]:
        raise ClassroomError(
            f"--out holds grades on other exercises for {_some(short)}, whose work is not in this "
            "download. Grade the whole download, give this run its own --out, or add "
            "--forget-earlier."
        )
    return sorted(results, key=lambda result: ((result.name or result.id).casefold(), result.id))


def _some(results: Sequence[StudentResult]) -> str:
    first = results[0].name or results[0].id
    return f"{first} and {len(results) - 1} more" if len(results) > 1 else first


def _best(works: Sequence[Work], exercises: Sequence[str]) -> StudentResult:
    """The first one's result. If that has no score, an earlier score stands."""
    latest, *older = (_narrowed(work.result, exercises) for work in works)
    if latest.status == "graded":
        return latest
    for result in older:
        if result.status == "graded" and result.max_score == len(exercises):
            reason = f"The latest upload has no score, so the earlier one stands. {latest.reason}"
            return replace(result, reason=reason)
    return latest if latest.max_score == len(exercises) else replace(latest, marks={})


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
    return replace(result, id=id, warnings=[warning])


def _seated(
    seat: Seat, works: Sequence[Work], roster: Roster, exercises: Sequence[str]
) -> StudentResult:
    if not works:
        return StudentResult(seat.id, seat.name, "missing", reason="Nothing was handed in.")

    def rank(work: Work) -> tuple[int, bool, int, str]:
        return work.seen, roster.own_seat(work.sender) == seat, work.order, work.created

    taken, *others = ranked = sorted(works, key=rank, reverse=True)
    sender, result = taken.sender, _best(ranked, exercises)
    notes, warnings = list(result.notes), []
    if roster.own_seat(sender) != seat or len(roster.seats_of(sender)) > 1:
        notes.append("This is the group's work.")
    elif sender.system == "Canvas" and not seat.could_be_in(sender.name):
        warnings.append(
            f"The file is named `{sender.name}`. If that is a group, add --groups, so that its "
            "other members get the grade too."
        )
    warnings += [
        f"`{other.sender.id}` is theirs too. `{sender.id}` was taken."
        for other in others
        if other.seen == taken.seen and roster.own_seat(other.sender) == seat
    ]
    return replace(
        result,
        id=seat.id,
        name=seat.name or result.name,
        late=result.late or seat.late,
        notes=notes,
        warnings=warnings,
    )
