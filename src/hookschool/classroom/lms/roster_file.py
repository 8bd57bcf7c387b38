"""Read a Canvas gradebook or a Moodle worksheet, as exported or as a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from hookschool.classroom.intake.download import System
from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.roster import Roster, Seat, Table, column_of, name_key, plain

MAX_ROSTER_BYTES = 10 * 2**20
NEW_COLUMN = "hookschool"
_ASSIGNMENT = re.compile(r"(.*?) ?\(\d+\)")
_PARTICIPANT = re.compile(r"[^\d,;\t]+?\s*(\d+)")
_OTHER_IDS = ("sis user id", "sis login id", "email address", "id number")


def _cell(table: Table, line: int, title: str) -> str:
    at = column_of(table[0], title)
    return "" if at is None else table[line][at].strip()


def _maximum(cell: str) -> float | None:
    """Grades are scaled to it, so one that cannot be read must not pass for none."""
    if not cell.strip():
        return None
    if not re.fullmatch(r"\d+([.,]\d+)?", plain(cell)):
        raise ClassroomError(f"The roster gives the maximum grade as `{cell}`. Make it a number.")
    return float(plain(cell).replace(",", "."))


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
            if not _seats(system, table):
                raise ClassroomError(f"{path} lists no students.")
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
        if column_of(header, "student") is not None and column_of(header, "id") is not None:
            return "Canvas", [header, *body]
        english = column_of(header, "identifier") is not None
        localised = (
            sum(map(bool, header)) > 2 and body and _PARTICIPANT.fullmatch(body[0][0].strip())
        )
        if body and (english or localised):
            return "Moodle", [header, *body]
    return None


def _seats(system: System, table: Table) -> list[Seat]:
    seats = []
    for line in range(1, len(table)):
        if system == "Canvas":
            found = re.fullmatch(r"(\d+)(?:[.,]0+)?", _cell(table, line, "id"))
            name = _cell(table, line, "student")
        else:
            found = _PARTICIPANT.fullmatch(
                table[line][column_of(table[0], "identifier") or 0].strip()
            )
            localised = column_of(table[0], "identifier") is None
            name = table[line][1].strip() if localised else _cell(table, line, "full name")
        if found:
            late = re.search(r"\blate\b", _cell(table, line, "status")) is not None
            others = (_cell(table, line, title) for title in _OTHER_IDS)
            aliases = frozenset(map(name_key, (name, *others))) - {""}
            seats.append(Seat(found[1], name, line, late, aliases))
    return seats


def _canvas_column(table: Table, wanted: str | None, max_score: int) -> tuple[int, float | None]:
    """The named assignment, or else a new one. Another's grades are never overwritten."""
    header = table[0]
    possible = next((line for line in table if "points possible" in plain(" ".join(line))), None)
    students = [table[seat.line] for seat in _seats("Canvas", table)]
    titles = {
        at: m[1] for at, cell in enumerate(header) if (m := _ASSIGNMENT.fullmatch(plain(cell)))
    }
    if wanted:
        fitting = [
            at for at, title in titles.items() if column_of([title, header[at]], wanted) is not None
        ]
        if len(fitting) != 1:
            listed = ", ".join(f"`{header[at]}`" for at in titles) or "none"
            raise ClassroomError(f"`{wanted}` is not one of the roster's assignments: {listed}.")
    else:
        fitting = [at for at, title in titles.items() if NEW_COLUMN in title]
        if len(fitting) > 1:
            raise ClassroomError("Several assignments could be meant. Name one with --column.")
        if len(titles) == 1 and not any(re.search(r"\d", line[min(titles)]) for line in students):
            fitting = list(titles)
    if fitting:
        return fitting[0], _maximum(possible[fitting[0]]) if possible else None
    at = max([column_of(header, "section") or len(header) - 1, *titles]) + 1
    if possible is None:
        possible = ["    Points Possible", *[""] * (len(header) - 1)]
        table.insert(1, possible)
    for line in table:
        line.insert(
            at, NEW_COLUMN if line is header else str(max_score) if line is possible else ""
        )
    return at, None


def _moodle_column(table: Table, wanted: str | None) -> tuple[int, float | None]:
    at = column_of(table[0], wanted or "grade")
    if at is None:
        listed = ", ".join(f"`{title}`" for title in table[0])
        raise ClassroomError(
            f"The roster has no `{wanted or 'Grade'}` column. Name the one for grades with "
            f"--column. It has {listed}."
        )
    maximum = column_of(table[0], "maximum grade")
    if maximum is None and column_of(table[0], "identifier") is None and at + 1 < len(table[0]):
        maximum = at + 1  # in every language, it follows the grade
    return at, None if maximum is None else _maximum(
        table[_seats("Moodle", table)[0].line][maximum]
    )
