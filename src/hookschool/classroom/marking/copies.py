"""Evidence of copying, for the instructor to look at. Nothing here changes a score."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.marking.other_variants import Borrowed
from hookschool.classroom.results import Work

_MOST_NAMED = 5


def with_copies(
    works: Sequence[Work], roster: Roster | None, borrowed: Iterable[Borrowed]
) -> list[Work]:
    sharing = defaultdict(list)
    for work in works:
        for sign, _ in _signs(work):
            sharing[sign].append(work)
    evidence = [(work, words, sharing[sign]) for work in works for sign, words in _signs(work)]
    evidence += [
        (each.work, f"`{each.exercise}` fails its own variant, and passes that of", [each.owner])
        for each in borrowed
    ]
    found = defaultdict(list)
    for work, words, others in evidence:
        apart = {o.sender.id: o for o in others if not _are_together(work, o, roster)}
        if apart:
            found[id(work)].append(f"{words} {_names(list(apart.values()), roster)}.")
    uploads = defaultdict(list)
    for work in works:
        uploads[work.sender.id].append(found[id(work)])
    return [
        replace(work, result=replace(work.result, copies=_by_upload(uploads[work.sender.id])))
        for work in works
    ]


def _by_upload(uploads: Sequence[Sequence[str]]) -> list[str]:
    """One sender's evidence, with the latest upload's first. It says which upload it is in."""
    latest, *earlier = uploads
    said = []
    for sentence in dict.fromkeys(chain(*uploads)):
        if sentence not in latest:
            said.append(f"In an earlier upload, and not in the latest: {sentence}")
        elif all(sentence in each for each in earlier):
            said.append(sentence)
        else:
            said.append(f"In the latest upload: {sentence}")
    return said


def _signs(work: Work) -> Iterator[tuple[tuple[str, ...], str]]:
    """What no two students should share, each with the start of a sentence that says so."""
    result = work.result
    if result.student_id:
        words = f"Its student id, `{result.student_id}`, is also in the submission of"
        yield ("id", result.student_id), words
    if work.created and work.fingerprint:
        words = "It has the same answers, packed at the same instant, as the zip of"
        yield ("zip", work.created, work.fingerprint), words
    for exercise, mark in result.marks.items():
        for name, likeness in mark.long_files.items():
            words = f"Apart from comments and spacing, `{exercise}/{name}` is the same as that of"
            yield ("file", exercise, likeness), words
    for task, likeness in result.long_texts.items():
        yield ("text", task, likeness), f"The answer to `{task}` has the same words as that of"


def _are_together(one: Work, other: Work, roster: Roster | None) -> bool:
    """One sender's uploads, or those of a group's members."""
    if one.sender.id == other.sender.id:
        return True
    if roster is None:
        return False
    ours, theirs = roster.seats_of(one.sender), roster.seats_of(other.sender)
    return any(a == b or a.groups & b.groups for a in ours for b in theirs)


def _names(works: Sequence[Work], roster: Roster | None) -> str:
    names = []
    for work in works[:_MOST_NAMED]:
        seat = roster.own_seat(work.sender) if roster else None
        name = seat.name if seat else work.result.name
        names.append(f"{name} ({work.sender.id})" if name else work.sender.id)
    more = len(works) - _MOST_NAMED
    return f"{', '.join(names)} and {more} more" if more > 0 else ", ".join(names)
