"""People who mark, without a browser."""

from hookschool.classroom.marking.agreement import current_marks
from hookschool.classroom.marking_page.desk import Desk


def part_of(desk, sender, note="", part=0):
    (paper,) = (p for p in desk.papers if (p.sender, p.note) == (sender, note))
    return paper.parts[part]


def give(results, marker, sender, *typed, comment=None, note="", part=0):
    desk = Desk(results, marker)
    part = part_of(desk, sender, note, part)
    for item, each in zip(part.items, typed, strict=False):
        desk.set_value(part, item, each)
    if comment is not None:
        desk.set_comment(part, comment)


def overrule(results, marker, sender):
    desk = Desk(results, marker)
    part = part_of(desk, sender)
    desk.overrule(part, [given.digest for given in current_marks(part, desk.marks()).values()])
