"""Which column of a roster the grades go to, and what it is out of."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.roster import Roster, Seat
from hookschool.classroom.lms.table import number, plain

DEFAULT_TITLE = "hookschool"  # for work that is graded without an assignment
EXCUSED = "ex"
_ASSIGNMENT = re.compile(r"(?P<name>.*?) ?\((?P<id>\d+)\)")
_USE_POINTS = "Give the assignment a maximum in points and export it again, or leave out --roster."


@dataclass(frozen=True)
class FilledColumn:
    """What was written into a column. The ledger stores it."""

    title: str
    exercises: Sequence[str]
    beside: Sequence[str]  # the roster's other assignments at the time
    # By student, each value that the LMS may hold: nothing tells us which files were uploaded.
    grades: Mapping[str, Sequence[str]]
    comments: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Column:
    title: str
    at: int | None  # None for a new one
    maximum: float | None = None
    earlier: FilledColumn | None = None


def choose_column(
    roster: Roster,
    wanted: str | None,
    filled: Sequence[FilledColumn],
    exercises: Sequence[str],
    handed_in: Collection[Seat],
    title: str = "",
) -> Column:
    """The one that is `wanted`, or was filled before, or has the assignment's `title`."""
    if roster.system == "Moodle":
        column = moodle_column(roster, wanted)
        earlier = (each for each in filled if plain(each.title) == plain(column.title))
        return replace(column, earlier=next(earlier, None))
    known = {_where_now(each, roster): each for each in reversed(filled)}
    at = _named(roster, wanted) if wanted else _filled_before(roster, filled, exercises)
    if at is None:
        at = _titled(roster, title, handed_in)
    if at is not None:
        return replace(canvas_column(roster, at), earlier=known.get(at))
    # Canvas would take the number in `Homework (2)` for an id.
    new = title if title and not _id(title) else DEFAULT_TITLE
    return Column(new, None, earlier=next(filter(_was_new, filled), None))


def assignments(roster: Roster) -> dict[int, str]:
    """Canvas's, by position, with their titles as they stand."""
    return {
        at: title
        for at, title in enumerate(roster.table.header)
        if _ASSIGNMENT.fullmatch(plain(title)) or plain(title) == DEFAULT_TITLE
    }


def points_possible(roster: Roster) -> int | None:
    """The line of a Canvas gradebook that has the maximums, even if its label has been changed."""
    lines, columns = roster.table.lines, assignments(roster)
    labelled = [at for at, line in enumerate(lines) if "points possible" in plain(" ".join(line))]
    above_the_students = enumerate(lines[: roster.seats[0].line])
    numbered = [at for at, line in above_the_students if any(number(line[c]) for c in columns)]
    return next(iter(labelled or numbered), None)


def is_blank(cell: str) -> bool:
    return plain(cell) in ("", "-", "n/a")


def is_among(cell: str, values: Collection[str]) -> bool:
    """An LMS gives `10` back as `10.00`, and a comment inside a paragraph."""
    if (value := number(cell)) is not None:
        return value in map(number, values)
    return plain(re.sub(r"</?p>", "", cell)) in map(plain, values)


def canvas_column(roster: Roster, at: int) -> Column:
    line = points_possible(roster)
    cell = "" if line is None else roster.table.lines[line][at]
    return Column(roster.table.header[at], at, _maximum(cell) if cell.strip() else None)


def moodle_column(roster: Roster, wanted: str | None) -> Column:
    table = roster.table
    at = table.column_of(wanted or "grade")
    if at is None:
        raise ClassroomError(
            f"The roster has no `{wanted or 'Grade'}` column. Name the one for grades with "
            f"--column. It has {_listed(table.header)}."
        )
    maximum_at = table.column_of("maximum grade")
    if maximum_at is None and table.column_of("identifier") is None and at + 1 < len(table.header):
        maximum_at = at + 1  # in every language, it or the scale follows the grade
    lines = [table.lines[seat.line] for seat in roster.seats]
    cells = {line[at if maximum_at is None else maximum_at].strip() for line in lines}
    cells = {cell for cell in cells if not is_blank(cell)}
    are_words = any(not re.search(r"\d", cell) or "\n" in cell for cell in cells)
    if are_words or table.column_of("scale") is not None:
        raise ClassroomError(
            f"The assignment is graded on a scale, where Moodle skips numbers. {_USE_POINTS}"
        )
    if maximum_at is None:
        return Column(table.header[at], at)
    maximums = set(map(_maximum, cells))
    if len(maximums) != 1:
        found = _listed(sorted(cells)) if cells else "no number"
        raise ClassroomError(f"`{table.header[maximum_at]}` holds {found}. {_USE_POINTS}")
    return Column(table.header[at], at, maximums.pop())


def _maximum(cell: str) -> float:
    """Grades are scaled to it, so one that cannot be read must not pass for none."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell.strip()):
        raise ClassroomError(
            f"The roster gives the maximum grade as `{cell}`, which could be two numbers. "
            "Write it without a thousands separator, and with at most two decimals."
        )
    if (maximum := number(cell)) is None:
        raise ClassroomError(f"The roster gives the maximum grade as `{cell}`. Make it a number.")
    return maximum


def _named(roster: Roster, wanted: str) -> int:
    titles = assignments(roster)
    fitting = [at for at, title in titles.items() if plain(wanted) in (plain(title), _name(title))]
    if len(fitting) != 1:
        listed = _listed(titles.values()) or "none"
        raise ClassroomError(f"`{wanted}` is not one of the roster's assignments: {listed}.")
    return fitting[0]


def _filled_before(
    roster: Roster, filled: Sequence[FilledColumn], exercises: Sequence[str]
) -> int | None:
    places = [(at, each) for each in filled if (at := _where_now(each, roster)) is not None]
    for at, each in places:
        if list(each.exercises) == list(exercises):
            return at
    for at, _ in places:
        if _graded(roster, at):  # a correction to that assignment, or the next one?
            raise _cannot_tell(roster, at, "grades from this --out for other exercises")
    return places[0][0] if places else None


def _where_now(filled: FilledColumn, roster: Roster) -> int | None:
    titles = assignments(roster)
    if not _was_new(filled):
        return next((at for at, t in titles.items() if _id(t) == _id(filled.title) != ""), None)
    # The upload made an assignment, which has an id now, and perhaps another name.
    old = set(map(_id, filled.beside))
    added = [at for at, title in titles.items() if _id(title) not in old]
    fitting = [at for at in added if _name(titles[at]) == plain(filled.title)]
    fitting = fitting or [at for at in added if _mostly_holds(roster, at, filled)]
    return fitting[0] if len(fitting) == 1 else None


def _mostly_holds(roster: Roster, at: int, filled: FilledColumn) -> bool:
    seats = [seat for seat in roster.seats if seat.id in filled.grades]
    same = [is_among(roster.table.lines[s.line][at], filled.grades[s.id]) for s in seats]
    return sum(same) > len(same) / 2


def _titled(roster: Roster, title: str, handed_in: Collection[Seat]) -> int | None:
    """An export of one assignment that has no grades needs no title to match."""
    titles = assignments(roster)
    fitting = [at for at, each in titles.items() if _has_title(each, title)]
    if len(fitting) > 1:
        listed = _listed([titles[at] for at in fitting])
        raise ClassroomError(f"Any of {listed} could be meant. Name one with --column.")
    if not fitting:
        return min(titles) if len(titles) == 1 and not _graded(roster, min(titles)) else None
    # Last week's has the default title too. A few marks for absentees do not make it that.
    graded = set() if title else _graded(roster, fitting[0])
    if graded and (len(graded) >= len(handed_in) or graded.intersection(handed_in)):
        raise _cannot_tell(roster, fitting[0], "grades that did not come from this --out")
    return fitting[0]


def _has_title(column: str, title: str) -> bool:
    if not title:
        return DEFAULT_TITLE in plain(column)
    return _without_punctuation(_name(column)) == _without_punctuation(title)


def _without_punctuation(title: str) -> list[str]:
    """`Homework #1` is `homework1`, but `Lab 1.1` is not `Lab 11`."""
    return re.findall(r"\d+|[^\W\d_]", plain(title))


def _graded(roster: Roster, at: int) -> set[Seat]:
    cells = {seat: roster.table.lines[seat.line][at] for seat in roster.seats}
    return {seat for seat, cell in cells.items() if not is_blank(cell) and plain(cell) != EXCUSED}


def _cannot_tell(roster: Roster, at: int, contents: str) -> ClassroomError:
    title = roster.table.header[at]
    return ClassroomError(
        f"`{title}` already holds {contents}. If it is this assignment, name it with --column. "
        "If not, make the new assignment in Canvas, export again and name that one."
    )


def _was_new(filled: FilledColumn) -> bool:
    return not _id(filled.title)


def _name(title: str) -> str:
    found = _ASSIGNMENT.fullmatch(plain(title))
    return found["name"] if found else plain(title)


def _id(title: str) -> str:
    found = _ASSIGNMENT.fullmatch(plain(title))
    return found["id"] if found else ""


def _listed(titles: Collection[str]) -> str:
    return ", ".join(f"`{title}`" for title in titles)
