"""The host's timings and notes, from the tables in a course's docs/teaching.md."""

import re
from dataclasses import dataclass

from hookschool.course import Course

# | 0:55 | 40 | 3. Blocking | Exit 1 against exit 2. |
_ROW = re.compile(r"\|\s*(\d+:\d\d)\s*\|\s*(\d+)\s*\|\s*(\d+)\.[^|]*\|(.*)\|\s*")


@dataclass(frozen=True)
class Slot:
    agenda: str  # the heading above its table
    begins: str
    minutes: int
    note: str


Agenda = dict[int, list[Slot]]  # by a lesson's number


def read_agenda(course: Course) -> Agenda:
    path = course.root / "docs/teaching.md"
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    agenda: Agenda = {}
    heading = ""
    for line in text.splitlines():
        if line.startswith("#"):
            heading = line.lstrip("# ")
        elif row := _ROW.fullmatch(line):
            slot = Slot(heading, row[1], int(row[2]), row[4].strip())
            agenda.setdefault(int(row[3]), []).append(slot)
    return agenda
