"""Merge the markers' marks for a part. Where they differ, only a person can say which stand."""

from collections.abc import Mapping
from dataclasses import replace

from hookschool.classroom.manual_parts import ManualPart, Outcome
from hookschool.classroom.marking.marks_folder import AllMarks, Given


def current_marks(part: ManualPart, marks: AllMarks) -> dict[str, Given]:
    """By marker."""
    given = marks.get((part.owner, part.id), ())
    return {marker: each for marker, each in given if each.basis == part.basis}


def outdated_marks(part: ManualPart, marks: AllMarks) -> dict[str, Given]:
    """Each marker's last for another upload or rubric."""
    given = marks.get((part.owner, part.id), ())
    return {marker: each for marker, each in given if each.basis != part.basis}


def values_for(part: ManualPart, given: Given) -> dict[str, str]:
    """Those that fit its items."""
    values = {item.label: item.value_of(given.values.get(item.label, "")) for item in part.items}
    return {label: value for label, value in values.items() if value}


def outcome_of(part: ManualPart, marks: AllMarks) -> Outcome:
    current = current_marks(part, marks)
    overruled = {
        marker: other
        for marker, given in current.items()
        for other, theirs in current.items()
        if given.digest in theirs.overrules
    }
    standing = {marker: given for marker, given in current.items() if marker not in overruled}
    by_marker = {marker: values_for(part, given) for marker, given in standing.items()}
    values, disputes = {}, []
    for label in (item.label for item in part.items):
        opinions = {marker: own[label] for marker, own in by_marker.items() if label in own}
        distinct = set(opinions.values())
        if len(distinct) == 1:
            values[label] = distinct.pop()
        elif distinct:
            said = ", ".join(f"{marker} gave {value}" for marker, value in opinions.items())
            disputes.append(f"Markers disagree on “{label}”: {said}.")
    comments = (given.comment.strip() for given in standing.values())
    return Outcome(
        part,
        values,
        list(dict.fromkeys(filter(None, comments))),
        disputes,
        [f"{winner} overruled the marks of {loser}." for loser, winner in overruled.items()],
        is_outdated=not current and bool(outdated_marks(part, marks)),
    )


def overruling(part: ManualPart, own: Given, current: Mapping[str, Given]) -> Given:
    """A marker's marks, made to stand over all that differ from them."""
    ours = values_for(part, own)
    differing = [
        given
        for given in current.values()
        if any(ours.get(label, value) != value for label, value in values_for(part, given).items())
    ]
    return replace(own, overrules=sorted({given.digest for given in differing}))
