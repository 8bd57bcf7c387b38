"""Fill in a roster for uploading, and leave what a person wrote there as it is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hookschool.classroom.intake.sender import System
from hookschool.classroom.lms.columns import (
    EXCUSED,
    Column,
    FilledColumn,
    assignments,
    canvas_column,
    is_among,
    is_blank,
    moodle_column,
    points_possible,
)
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.lms.table import plain
from hookschool.classroom.results import StudentResult
from hookschool.grading.points import points
from hookschool.render.spreadsheet import as_text, csv_text

UPLOADS: dict[System, str] = {"Canvas": "canvas-upload.csv", "Moodle": "moodle-upload.csv"}
_DELIMITERS_TAKEN = {"Canvas": ",;", "Moodle": ",;\t"}
_COMMENTS = "feedback comments"


@dataclass(frozen=True)
class Difference:
    """A grade in the roster that came from somewhere else, and is not the one worked out here."""

    result: StudentResult
    theirs: str
    ours: str


@dataclass(frozen=True)
class Filling:
    system: System
    data: bytes
    out_of: float
    filled: FilledColumn
    differences: list[Difference]
    replaced: bool  # whether ours took their place

    @property
    def file_name(self) -> str:
        return UPLOADS[self.system]


def fill(
    roster: Roster,
    column: Column,
    results: Sequence[StudentResult],
    exercises: Sequence[str],
    replace_grades: bool = False,
) -> Filling:
    table, by_id = roster.table, {result.id: result for result in results}
    lines = [list(line) for line in table.lines]
    grades = dict(column.earlier.grades) if column.earlier else {}
    comments = dict(column.earlier.comments) if column.earlier else {}
    comments_at = table.column_of(_COMMENTS) if roster.system == "Moodle" else None
    has_commas = any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for line in lines for cell in line)
    cells, differences = {}, []
    for seat in roster.seats:
        result, line = by_id[seat.id], lines[seat.line]
        cell = "" if column.at is None else line[column.at]
        grade = _grade(result, column).replace(".", "," if has_commas else ".")
        if plain(cell) == EXCUSED or (not grade and not is_blank(cell)):
            continue
        if not _is_ours(cell, grades.get(seat.id, ())):
            grades.pop(seat.id, None)
            if not is_among(cell, [grade]):
                differences.append(Difference(result, cell.strip(), grade))
            if not replace_grades:
                continue
        if grade:
            grades[seat.id] = _with(grade, cell, grades.get(seat.id, ()))
            cells[seat.line] = grade
        if comments_at is not None and (comment := _comment(result)):
            written = comments.get(seat.id, ())
            if not line[comments_at].strip() or is_among(line[comments_at], written):
                comments[seat.id] = _with(comment, line[comments_at], written)
                line[comments_at] = comment

    out_of = column.maximum or results[0].max_score
    data = _upload(roster, lines, column, cells, out_of)
    filled = FilledColumn(column.title, exercises, _beside(roster, column), grades, comments)
    return Filling(roster.system, data, out_of, filled, differences, replace_grades)


def recognise_filling(
    upload: Roster, results: Sequence[StudentResult], wanted: str | None
) -> FilledColumn | None:
    """What was written into an upload file, by the results that it was made from."""
    table, by_id = upload.table, {result.id: result for result in results}
    rows = [(by_id[seat.id], table.lines[seat.line]) for seat in upload.seats if seat.id in by_id]
    graded = [(result, line) for result, line in rows if result.status == "graded"]
    if upload.system == "Moodle":
        columns = [moodle_column(upload, wanted)]
    else:
        columns = [canvas_column(upload, at) for at in assignments(upload)]
    grades: dict[Column, Mapping[str, Sequence[str]]] = {}
    for column in columns:
        cells = [(result, table.cell(line, column.title)) for result, line in graded]
        ours = {r.id: [cell] for r, cell in cells if is_among(cell, [_grade(r, column)])}
        if len(ours) > len(graded) / 2:
            grades[column] = ours
    if len(grades) != 1:
        return None
    column, ours_there = grades.popitem()
    comments = {result.id: [_comment(result)] for result, _ in rows if _comment(result)}
    exercises = list(graded[0][0].marks)
    return FilledColumn(column.title, exercises, _beside(upload, column), ours_there, comments)


def _is_ours(cell: str, written: Sequence[str]) -> bool:
    return is_blank(cell) or is_among(cell, written)


def _with(value: str, cell: str, written: Sequence[str]) -> list[str]:
    """Once the LMS shows one of our values, it can no longer hold those from before it."""
    shown = next((at for at, each in enumerate(written) if is_among(cell, [each])), 0)
    return [*(each for each in written[shown:] if each != value), value]


def _grade(result: StudentResult, column: Column) -> str:
    if result.score is None:
        return ""
    return points(result.score / result.max_score * (column.maximum or result.max_score))


def _comment(result: StudentResult) -> str:
    if result.set_score is not None:
        return "Your instructor set this score."
    if result.status in ("missing", "error"):
        return ""
    if result.score is None:
        return "Your submission could not be graded. Your feedback page says why."
    passed = sum(mark.status == "passed" for mark in result.marks.values())
    return f"{passed} of {len(result.marks)} exercises passed."


def _beside(roster: Roster, column: Column) -> list[str]:
    return [title for at, title in assignments(roster).items() if at != column.at]


def _upload(
    roster: Roster, lines: list[list[str]], column: Column, cells: Mapping[int, str], out_of: float
) -> bytes:
    """The file, in a form that the LMS takes."""
    table = roster.table
    # Grades and comments are the instructor's own words, and go back to the LMS unchanged.
    untouched = (column.at, table.column_of(_COMMENTS))
    columns = [
        [as_text(title), *(line[at] if at in untouched else as_text(line[at]) for line in lines)]
        for at, title in enumerate(table.header)
    ]
    blank = [""] * len(lines)
    at = column.at
    if at is None:
        at = max([table.column_of("section") or len(columns) - 1, *assignments(roster)]) + 1
        columns.insert(at, [column.title, *blank])
    for line, grade in cells.items():
        columns[at][line + 1] = grade
    if roster.system == "Canvas":
        _suit_canvas(roster, columns, at, out_of if column.at is None else None)
    delimiter = table.delimiter if table.delimiter in _DELIMITERS_TAKEN[roster.system] else ","
    return csv_text(zip(*columns, strict=True), delimiter).encode(table.encoding)


def _suit_canvas(
    roster: Roster, columns: list[list[str]], at: int, new_maximum: float | None
) -> None:
    """It needs a maximum for a new assignment, and `Section`. `Group` would be an assignment."""
    if new_maximum:
        line = points_possible(roster)
        if line is None:
            line = 0
            for column in columns:
                column.insert(1, "    Points Possible" if column is columns[0] else "")
        columns[at][line + 1] = points(new_maximum)
    if roster.table.column_of("section") is None:
        columns.insert(min([at, *assignments(roster)]), ["Section", *[""] * (len(columns[0]) - 1)])
    columns[:] = [column for column in columns if plain(column[0]) != "group"]
