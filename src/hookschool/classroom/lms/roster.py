"""The instructor's own Canvas or Moodle export: who is in the class, and where grades go."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hookschool.classroom.intake.download import Student, System
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.reports.gradebook import write_csv
from hookschool.classroom.results import Row, points

Table = list[list[str]]


@dataclass(frozen=True)
class Seat:
    id: str
    name: str
    line: int
    late: bool
    aliases: frozenset[str]


@dataclass(frozen=True)
class Roster:
    system: System
    table: Table  # its header first
    seats: list[Seat]
    column: int
    maximum: float | None
    delimiter: str
    encoding: str

    def seats_of(self, students: Sequence[Student]) -> dict[str, Seat]:
        """By the LMS's id. A file from elsewhere needs the name, login or id of one student."""
        if other := {student.system for student in students} - {None, self.system}:
            raise ClassroomError(
                f"The roster is from {self.system}, and the download from {other.pop()}."
            )
        by_id = {seat.id: seat for seat in self.seats}
        seats = {student.id: by_id[student.id] for student in students if student.id in by_id}
        for student in (each for each in students if not each.system):
            key = name_key(student.id)
            fitting = [seat for seat in self.seats if key in seat.aliases]
            if len(fitting) == 1 and fitting[0] not in seats.values():
                seats.setdefault(student.id, fitting[0])
        return seats

    def write_filled(self, path: Path, rows: Sequence[Row]) -> None:
        """Only graded students' cells change, and never one that is excused."""
        table, by_id = [list(line) for line in self.table], {row.id: row for row in rows}
        comments = column_of(table[0], "feedback comments")
        cells = (cell.strip() for line in table for cell in line)
        decimal = "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells) else "."
        for seat in self.seats:
            row, line = by_id[seat.id], table[seat.line]
            if row.score is not None and line[self.column].strip().upper() != "EX":
                scale = self.maximum / len(row.marks) if self.maximum else 1
                line[self.column] = points(row.score * scale).replace(".", decimal)
            if comments is not None and row.status != "missing" and not line[comments].strip():
                line[comments] = _comment(row)
        write_csv(path, table, self.delimiter, self.encoding)


def _comment(row: Row) -> str:
    if row.score is None:
        return "Your submission could not be graded. Your feedback page says why."
    passed = sum(mark.report.status == "passed" for mark in row.marks.values())
    return f"{passed} of {len(row.marks)} exercises passed."


def name_key(text: str) -> str:
    """`Lovelace, Ada` and `ada_lovelace` are one name."""
    return " ".join(sorted(re.findall(r"[^\W_]+", text.casefold())))


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def column_of(header: Sequence[str], title: str) -> int | None:
    titles = list(map(plain, header))
    return titles.index(plain(title)) if plain(title) in titles else None
