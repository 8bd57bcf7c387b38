"""Join what this run graded to what earlier runs did, so that no grade is lost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hookschool.classroom.intake.sender import Sender, are_one_student, copy_of
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.results import Work


@dataclass(frozen=True)
class Joined:
    works: list[Work]  # each sender's latest, then any that may count in its place
    outdated: list[Work]  # in this download, and older than what an earlier one held
    withdrawn: list[Work]  # in neither this download nor the roster any more


def join(
    earlier: Sequence[Work], current: Sequence[Sequence[Work]], roster: Roster | None, run: int
) -> Joined:
    """`current` has each sender's latest work and, after a late one, their last on time."""
    before = defaultdict(list)
    fresh = [work for own in current for work in own if "_" in work.sender.name]
    for work in earlier:
        # Without the roster, or by an earlier release, `team_1_101_…` was read as user 1's.
        if not any(_was_misread(work, each) for each in fresh):
            before[work.sender.id].append(work)
    joined = Joined([], [], [])
    present = {work.sender.id for work, *_ in current}
    for work, *in_time in current:
        if copy_of(work.sender.id)[0] not in present:
            work = _as_its_original(work, before)
        own = before.pop(work.sender.id, [])
        if own and own[0].is_later_than(work):
            joined.outdated.append(work)
            latest, *rest = own
        else:
            latest, rest = _replacing(own, work)
        rest += _last_on_time([latest, *rest], [*in_time, work, *own])
        off_the_roster = roster is not None and not roster.seats_of(latest.sender)
        joined.works.extend([replace(latest, seen=run, off_the_roster=off_the_roster), *rest])
    for own in before.values():
        if roster and not own[0].off_the_roster and not roster.seats_of(own[0].sender):
            joined.withdrawn.append(own[0])
        else:
            joined.works.extend(own)
    return joined


def _was_misread(earlier: Work, fresh: Work) -> bool:
    """Whether a part of the fresh one's name was taken for the earlier one's id."""
    was, now = earlier.sender, fresh.sender
    start = f"{was.name}_{was.id}_"
    return was.system == now.system == "Canvas" and f"{now.name}_".startswith(start)


def _last_on_time(kept: Sequence[Work], others: Sequence[Work]) -> list[Work]:
    """It may be the better one, and a later download no longer holds it."""
    latest = kept[0]
    if not latest.result.late or any(work.on_time for work in kept[1:]):
        return []
    # The same attachment with another mark has had its deadline moved.
    distinct = [work for work in others if not work.order or work.order != latest.order]
    graded = [work for work in distinct if work.on_time and work.result.status == "graded"]
    return sorted(graded, key=lambda work: (work.order, work.created), reverse=True)[:1]


def _as_its_original(work: Work, earlier: Mapping[str, Sequence[Work]]) -> Work:
    """`Ada (1).zip` may arrive alone, after `Ada.zip` was graded."""
    id, (original, _) = work.sender.id, copy_of(work.sender.id)
    if work.sender.system or id in earlier or original not in earlier:
        return work
    if not are_one_student(
        original, {id: work.result.name, original: earlier[original][0].result.name}
    ):
        return work
    return replace(work, sender=Sender(original), result=replace(work.result, id=original))


def _replacing(earlier: Sequence[Work], work: Work) -> tuple[Work, list[Work]]:
    """The new work, and the earlier one that has to stay beside it."""
    graded = [each for each in earlier if each.result.status == "graded"]
    if work.result.status != "graded":
        return work, graded
    # The marks for exercises that this run left out still hold if the answers are the same.
    for same in (each for each in graded if each.fingerprint == work.fingerprint):
        marks = {**same.result.marks, **work.result.marks}
        work = replace(work, result=replace(work.result, marks=marks))
    return work, []
