"""Decide which cells of a roster get a grade, and leave what a person wrote there as it is."""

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
)
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.lms.table import plain
from hookschool.classroom.lms.upload_file import CANVAS_TITLES, COMMENTS, Cells, upload_file
from hookschool.classroom.results import StudentResult
from hookschool.grading.points import points

UPLOADS: dict[System, str] = {"Canvas": "canvas-upload.csv", "Moodle": "moodle-upload.csv"}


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
    rows: int  # of students, in the file
    is_new: bool  # whether the file makes a new assignment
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
    grades = dict(column.earlier.grades) if column.earlier else {}
    comments = dict(column.earlier.comments) if column.earlier else {}
    comments_at = table.column_of(COMMENTS) if roster.system == "Moodle" else None
    every_cell = (cell.strip() for line in table.lines for cell in line)
    has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in every_cell)
    cells, differences = {}, []
    for seat in (each for each in roster.seats if each.id in by_id):
        result, line = by_id[seat.id], table.lines[seat.line]
        cell = "" if column.at is None else line[column.at]
        grade = _grade(result, column).replace(".", "," if has_commas else ".")
        if plain(cell) == EXCUSED or not grade:
            continue
        if not _is_ours(cell, grades.get(seat.id, ())):
            grades.pop(seat.id, None)
            if not is_among(cell, [grade]):
                differences.append(Difference(result, cell.strip(), grade))
            if not replace_grades:
                continue
        grades[seat.id] = _with(grade, cell, grades.get(seat.id, ()))
        comment = "" if comments_at is None else line[comments_at]
        written = comments.get(seat.id, ())
        if comments_at is not None and (not comment.strip() or is_among(comment, written)):
            comments[seat.id] = _with(_comment(result), comment, written)
            comment = _comment(result)
        cells[seat] = Cells(grade, comment)

    out_of = column.maximum or results[0].max_score
    return Filling(
        roster.system,
        upload_file(roster, column, cells, out_of),
        rows=len(cells),
        is_new=column.at is None,
        out_of=out_of,
        filled=FilledColumn(column.title, exercises, _beside(roster, column), grades, comments),
        differences=differences,
        replaced=replace_grades,
    )


def not_excused(roster: Roster, column: Column) -> set[str]:
    """Students' ids."""
    lines, at = roster.table.lines, column.at
    return {s.id for s in roster.seats if at is None or plain(lines[s.line][at]) != EXCUSED}


def recognise_filling(
    upload: Roster, results: Sequence[StudentResult], wanted: str | None
) -> FilledColumn | None:
    """What was written into an upload file, by the results that it was made from."""
    table, by_id = upload.table, {result.id: result for result in results}
    rows = [(by_id[seat.id], table.lines[seat.line]) for seat in upload.seats if seat.id in by_id]
    graded = [(result, line) for result, line in rows if result.status == "graded"]
    is_minimal = upload.system == "Canvas" and len(table.header) == len(CANVAS_TITLES) + 1
    if upload.system == "Moodle":
        columns = [moodle_column(upload, wanted)]
    elif is_minimal:
        columns = [canvas_column(upload, len(CANVAS_TITLES))]
    else:  # an earlier release's holds the whole gradebook
        columns = [canvas_column(upload, at) for at in assignments(upload)]
    grades: dict[Column, Mapping[str, Sequence[str]]] = {}
    for column in columns:
        cells = [(result, table.cell(line, column.title)) for result, line in graded]
        # Without its maximum a grade cannot be checked, but such a file holds only ours.
        is_all_ours = is_minimal and column.maximum is None
        ours = {r.id: [c] for r, c in cells if is_all_ours or is_among(c, [_grade(r, column)])}
        if len(ours) > len(graded) / 2:
            grades[column] = ours
    if len(grades) != 1:
        return None
    column, ours_there = grades.popitem()
    comments = {result.id: [_comment(result)] for result, _ in rows}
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
    if result.is_absent and result.score is not None:
        return result.reason
    if result.set_score is not None:
        return "Your instructor set this score."
    if result.score is None:  # in an earlier release's upload
        return "Your submission could not be graded. Your feedback page says why."
    passed = sum(mark.status == "passed" for mark in result.marks.values())
    return f"{passed} of {len(result.marks)} exercises passed."


def _beside(roster: Roster, column: Column) -> list[str]:
    return [title for at, title in assignments(roster).items() if at != column.at]
