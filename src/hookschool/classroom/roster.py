"""The instructor's own Canvas or Moodle export: who is in the class, and where grades go."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hookschool.classroom.download import Student, System
from hookschool.classroom.gradebook import write_csv
from hookschool.classroom.members import ClassroomError
from hookschool.classroom.results import Row, points

MAX_ROSTER_BYTES = 10 * 2**20
NEW_COLUMN = "hookschool"
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_PARTICIPANT = re.compile(r"[^\d,;\t]+?\s*(\d+)")
_OTHER_IDS = ("sis user id", "sis login id", "email address", "id number")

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
        for student in students:
            fitting = [seat for seat in self.seats if _key(student.id) in seat.aliases]
            if not student.system and len(fitting) == 1 and fitting[0] not in seats.values():
                seats.setdefault(student.id, fitting[0])
        return seats

    def write_filled(self, path: Path, rows: Sequence[Row]) -> None:
        """Only graded students' cells change, and never one that is excused."""
        table, by_id = [list(line) for line in self.table], {row.id: row for row in rows}
        comments = _index(table[0], "feedback comments")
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


def _key(text: str) -> str:
    """`Lovelace, Ada` and `ada_lovelace` are one name."""
    return " ".join(sorted(re.findall(r"[^\W_]+", text.casefold())))


def _index(header: Sequence[str], title: str) -> int | None:
    titles = [cell.strip().casefold() for cell in header]
    return titles.index(title.casefold()) if title.casefold() in titles else None


def _cell(table: Table, line: int, title: str) -> str:
    at = _index(table[0], title)
    return "" if at is None else table[line][at].strip()


def _number(text: str) -> float | None:
    found = re.fullmatch(r"\d+([.,]\d+)?", text.strip())
    return float(found[0].replace(",", ".")) if found else None


def read_roster(path: Path, column: str | None, max_score: int) -> Roster:
    if path.stat().st_size > MAX_ROSTER_BYTES:
        raise ClassroomError(f"{path} is over the limit of {MAX_ROSTER_BYTES >> 20} MB.")
    data = path.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ClassroomError(f"{path} is not UTF-8 text. Save it as `CSV UTF-8`.") from error
    encoding = "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
    for delimiter in ",;\t|":
        if found := _find_table(text, delimiter):
            system, table = found
            if system == "Canvas":
                at, maximum = _canvas_column(table, column, max_score)
            else:
                at, maximum = _moodle_column(table, column)
            seats = _seats(system, table)
            if twice := [id for id, count in Counter(s.id for s in seats).items() if count > 1]:
                raise ClassroomError(f"{path} has two rows for the id {twice[0]}.")
            return Roster(system, table, seats, at, maximum, delimiter, encoding)
    raise ClassroomError(
        f"{path} is neither a Canvas gradebook, with `Student` and `ID` columns, "
        "nor a Moodle grading worksheet, whose first column holds `Participant N`."
    )


def _find_table(text: str, delimiter: str) -> tuple[System, Table] | None:
    """From the header down, without empty rows or a title above."""
    try:
        lines = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        table = [line for line in lines if any(map(str.strip, line))]
    except csv.Error:
        return None
    for top, header in enumerate(table[:20]):
        body = [line + [""] * (len(header) - len(line)) for line in table[top + 1 :]]
        if _index(header, "student") is not None and _index(header, "id") is not None:
            return "Canvas", [header, *body]
        at = _index(header, "identifier") or 0
        if sum(map(bool, header)) > 2 and body and _PARTICIPANT.fullmatch(body[0][at].strip()):
            return "Moodle", [header, *body]
    return None


def _seats(system: System, table: Table) -> list[Seat]:
    seats = []
    for line in range(1, len(table)):
        if system == "Canvas":
            found = re.fullmatch(r"(\d+)(?:[.,]0+)?", _cell(table, line, "id"))
            name = _cell(table, line, "student")
        else:
            found = _PARTICIPANT.fullmatch(table[line][_index(table[0], "identifier") or 0].strip())
            localised = _index(table[0], "identifier") is None
            name = table[line][1].strip() if localised else _cell(table, line, "full name")
        if found:
            late = re.search(r"\blate\b", _cell(table, line, "status")) is not None
            others = (_cell(table, line, title) for title in _OTHER_IDS)
            aliases = frozenset(map(_key, (name, *others))) - {""}
            seats.append(Seat(found[1], name, line, late, aliases))
    return seats


def _canvas_column(table: Table, wanted: str | None, max_score: int) -> tuple[int, float | None]:
    """The named assignment, or else a new one. Another's grades are never overwritten."""
    header = table[0]
    possible = next((line for line in table if "points possible" in line[0].casefold()), None)
    students = [table[seat.line] for seat in _seats("Canvas", table)]
    titles = {
        at: m[1] for at, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(cell.strip()))
    }
    if wanted:
        fitting = [
            at for at, title in titles.items() if _index([title, header[at]], wanted) is not None
        ]
        if len(fitting) != 1:
            listed = ", ".join(f"`{header[at]}`" for at in titles) or "none"
            raise ClassroomError(f"`{wanted}` is not one of the roster's assignments: {listed}.")
    else:
        fitting = [at for at, title in titles.items() if NEW_COLUMN in title.casefold()]
        if len(fitting) > 1:
            raise ClassroomError("Several assignments could be meant. Name one with --column.")
        if len(titles) == 1 and not any(
            _number(line[min(titles)]) is not None for line in students
        ):
            fitting = list(titles)
    if fitting:
        return fitting[0], _number(possible[fitting[0]]) if possible else None
    at = max([_index(header, "section") or len(header) - 1, *titles]) + 1
    if possible is None:
        possible = ["    Points Possible", *[""] * (len(header) - 1)]
        table.insert(1, possible)
    for line in table:
        line.insert(
            at, NEW_COLUMN if line is header else str(max_score) if line is possible else ""
        )
    return at, None


def _moodle_column(table: Table, wanted: str | None) -> tuple[int, float | None]:
    at = _index(table[0], wanted or "grade")
    if at is None:
        listed = ", ".join(f"`{title}`" for title in table[0])
        raise ClassroomError(
            f"The roster has no `{wanted or 'Grade'}` column. Name the one for grades with "
            f"--column. It has {listed}."
        )
    # In every language, the maximum follows the grade.
    maximum = _index(table[0], "maximum grade") or at + 1
    return at, _number("".join(table[1][maximum : maximum + 1]))
