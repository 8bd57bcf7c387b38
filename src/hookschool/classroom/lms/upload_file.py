"""The file that goes back to the LMS.

It holds one assignment, and only the students who get a grade. The LMS takes any other cell for a
change, so that would undo whatever was entered since the export.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hookschool.classroom.lms.columns import Column
from hookschool.classroom.lms.roster import Roster, Seat
from hookschool.grading.points import points
from hookschool.render.spreadsheet import as_text, csv_text

CANVAS_TITLES = ("Student", "ID", "Section")
COMMENTS = "feedback comments"
_MOODLE_TITLES = ("identifier", "full name", "maximum grade", "last modified (grade)", COMMENTS)
_DELIMITERS_TAKEN = {"Canvas": ",;", "Moodle": ",;\t"}


class Cells(NamedTuple):
    grade: str
    comment: str  # ours, or the instructor's, which an empty cell would erase


def upload_file(
    roster: Roster, column: Column, cells: Mapping[Seat, Cells], out_of: float
) -> bytes:
    table = roster.table
    if roster.system == "Canvas":
        lines = _canvas_lines(roster, column, cells, out_of)
    else:
        lines = _moodle_lines(roster, column, cells)
    delimiter = table.delimiter if table.delimiter in _DELIMITERS_TAKEN[roster.system] else ","
    return csv_text(lines, delimiter).encode(table.encoding)


def _canvas_lines(
    roster: Roster, column: Column, cells: Mapping[Seat, Cells], out_of: float
) -> Iterator[list[str]]:
    yield [*CANVAS_TITLES, column.title]
    if column.at is None:  # this row sets the maximum, so only a new assignment has it
        yield ["    Points Possible", "", "", points(out_of)]
    for seat, own in cells.items():
        section = roster.table.cell(roster.table.lines[seat.line], "section")
        yield [as_text(seat.name), seat.id, as_text(section), own.grade]


def _moodle_lines(
    roster: Roster, column: Column, cells: Mapping[Seat, Cells]
) -> Iterator[list[str]]:
    table = roster.table
    kept, comments_at = list(range(len(table.header))), table.column_of(COMMENTS)
    unread_at = None
    if table.column_of("identifier") is None:
        unread_at = kept[-1]  # in another language, comments are known only by coming last
    else:
        needed = {column.at, *map(table.column_of, _MOODLE_TITLES)}
        kept = [at for at in kept if at in needed]
    yield [table.header[at] for at in kept]
    for seat, own in cells.items():
        line, changed = table.lines[seat.line], {column.at: own.grade, comments_at: own.comment}
        yield [changed.get(at, line[at] if at == unread_at else as_text(line[at])) for at in kept]
