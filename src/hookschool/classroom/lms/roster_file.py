"""Read a Canvas gradebook or a Moodle grading worksheet, and Canvas's list of groups."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import System
from hookschool.classroom.lms.roster import Roster, Seat, name_key
from hookschool.classroom.lms.table import Table, intact, plain, readings, whole_number

_PARTICIPANT = re.compile(r"([^\d,;\t|]+?)\s*(\d+)")
_OTHER_IDS = ("sis user id", "sis login id", "username", "email address", "id number")


def read_roster(path: Path, groups_file: Path | None = None, column: str | None = None) -> Roster:
    """`column` helps to find the groups in a worksheet that is not in English."""
    system, table = _recognised(path)
    seats = list(_canvas_seats(table) if system == "Canvas" else _moodle_seats(table, column))
    if not seats:
        raise ClassroomError(f"{path} lists no students.")
    if twice := [id for id, count in Counter(seat.id for seat in seats).items() if count > 1]:
        raise ClassroomError(f"{path} has two rows for the id {twice[0]}.")
    if groups_file and system == "Moodle":
        raise ClassroomError("--groups is for Canvas. A Moodle worksheet names its own groups.")
    if groups_file:
        groups = _read_groups(groups_file)
        if not any(seat.id in groups for seat in seats):
            raise ClassroomError(f"{groups_file} puts nobody from the roster in a group.")
        seats = [replace(seat, groups=_some(groups.get(seat.id, ""))) for seat in seats]
    return Roster(system, table, seats)


def _recognised(path: Path) -> tuple[System, Table]:
    for table in readings(path):
        if None not in (table.column_of("student", "lastname"), table.column_of("id")):
            return "Canvas", table
        if table.lines and (table.column_of("identifier") is not None or _is_localised(table)):
            return "Moodle", table
    raise ClassroomError(
        f"{path} is neither a Canvas gradebook, with `Student` and `ID` columns, "
        "nor a Moodle grading worksheet, whose first column holds `Participant N`."
    )


def _is_localised(table: Table) -> bool:
    first = table.lines[0][0].strip()
    return sum(map(bool, table.header)) > 2 and _PARTICIPANT.fullmatch(first) is not None


def _canvas_seats(table: Table) -> Iterator[Seat]:
    for at, line in enumerate(table.lines):
        if id := whole_number(intact(table.cell(line, "id"))):
            parts = (table.cell(line, "student", "lastname"), table.cell(line, "firstname"))
            name = ", ".join(filter(None, parts))
            groups = _some(table.cell(line, "group"))
            aliases, logins = _keys(name, _other_ids(table, line))
            yield Seat(id, name, at, aliases=aliases, groups=groups, logins=logins)


def _moodle_seats(table: Table, column: str | None) -> Iterator[Seat]:
    identifier = table.column_of("identifier")
    for at, line in enumerate(table.lines):
        if found := _PARTICIPANT.fullmatch(line[identifier or 0].strip()):
            if identifier is None:  # the name comes second, then ids and the group, untitled
                between = line[2 : table.column_of(column or "")]
                name, groups = line[1].strip(), _some(*between)
                ids = [cell for cell in between if len(cell.split()) == 1]
            else:
                name, groups = table.cell(line, "full name"), _some(table.cell(line, "group"))
                ids = _other_ids(table, line)
            late = re.search(r"\blate\b", plain(table.cell(line, "status"))) is not None
            aliases, logins = _keys(name, ids)
            yield Seat(found[2], name, at, late, aliases, groups, found[1], logins)


def _other_ids(table: Table, line: list[str]) -> list[str]:
    return [intact(table.cell(line, title)) for title in _OTHER_IDS]


def _keys(name: str, ids: list[str]) -> tuple[frozenset[str], frozenset[str]]:
    """A seat's aliases and logins."""
    logins = (id.partition("@")[0] for id in ids)
    return _some(*map(name_key, (name, *ids))), _some(*map(name_key, logins))


def _some(*texts: str) -> frozenset[str]:
    return frozenset(map(plain, texts)) - {""}


def _read_groups(path: Path) -> dict[str, str]:
    """The group of each Canvas user id."""
    ids, names = ("canvas_user_id", "id"), ("group_name", "group")
    for table in readings(path):
        if None in (table.column_of(*ids), table.column_of(*names)):
            continue
        groups: dict[str, str] = {}
        for line in table.lines:
            id, group = (
                whole_number(intact(table.cell(line, *ids))),
                plain(table.cell(line, *names)),
            )
            if id and group and groups.setdefault(id, group) != group:
                raise ClassroomError(f"{path} puts {id} in two groups. Export one group set.")
        return groups
    raise ClassroomError(f"{path} needs the columns `canvas_user_id` and `group_name`.")
