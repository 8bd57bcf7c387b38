"""The instructor's adjustments: a small CSV among the results, which every run reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.lms.table import Table, intact, number, plain, readings, whole_number
from hookschool.classroom.results import StudentResult
from hookschool.grading.points import points
from hookschool.harness import write_whole
from hookschool.render.spreadsheet import csv_text, from_text

ADJUSTMENTS = "adjustments.csv"
_COLUMNS = ("id", "waive_late", "score", "note")
_IGNORED = "name"
_YES, _NO = ("yes", "y", "true", "1", "x"), ("", "no", "n", "false", "0")


@dataclass(frozen=True)
class Adjustment:
    id: str
    waive_late: bool = False
    score: float | None = None
    note: str = ""


def offer_adjustments(path: Path) -> None:
    if not path.exists():
        write_whole(path, csv_text([_COLUMNS]).encode())


def read_adjustments(path: Path, most: float) -> list[Adjustment]:
    if not path.is_file() or not path.stat().st_size:
        return []
    table = next(filter(_has_our_header, readings(path)), None)
    if table is None:
        raise ClassroomError(f"{path} needs the header `{','.join(_COLUMNS)}`.")
    known = {table.column_of(title) for title in (*_COLUMNS, _IGNORED)}
    for at, title in enumerate(table.header):
        if at not in known and title.strip():
            raise ClassroomError(f"{path} has a column `{title}`. Use {', '.join(_COLUMNS)}.")
    adjustments = [_adjustment(table, line, most, path) for line in table.lines]
    if twice := [id for id, count in Counter(a.id for a in adjustments).items() if count > 1]:
        raise ClassroomError(f"{path} has two rows for the id `{twice[0]}`. Make them one.")
    return adjustments


def _has_our_header(table: Table) -> bool:
    id, *others = (table.column_of(title) for title in _COLUMNS)
    return id is not None and any(at is not None for at in others)


def _key(id: str) -> str:
    return whole_number(id) or plain(id)


def _adjustment(table: Table, line: list[str], most: float, path: Path) -> Adjustment:
    id, waive, score, note = (table.cell(line, title) for title in _COLUMNS)

    def fault(message: str) -> ClassroomError:
        return ClassroomError(f"{path}, in the row `{table.delimiter.join(line)[:80]}`: {message}")

    if not id:
        raise fault("It has no id.")
    if any(cell.strip() for at, cell in enumerate(line) if not "".join(table.header[at : at + 1])):
        raise fault(f"It has a cell too many. Put a text that holds `{table.delimiter}` in quotes.")
    if plain(waive) not in (*_YES, *_NO):
        raise fault("`waive_late` has to be yes, no or empty.")
    value = number(score)
    if score and (value is None or round(value, 2) > round(most, 2)):
        raise fault(f"`score` has to be a number from 0 to {points(most)}, or empty.")
    return Adjustment(_key(intact(from_text(id))), plain(waive) in _YES, value, from_text(note))


def whose(
    adjustments: Sequence[Adjustment], results: Sequence[StudentResult]
) -> tuple[dict[str, Adjustment], list[str]]:
    """By a result's id, and the ids that fit no one result. A student id serves if it is unique."""
    found: dict[str, Adjustment] = {}
    unmatched = []
    for adjustment in adjustments:
        fitting = [result for result in results if _key(result.id) == adjustment.id]
        fitting = fitting or [r for r in results if _key(r.student_id) == adjustment.id]
        if len(fitting) == 1 and fitting[0].id not in found:
            found[fitting[0].id] = adjustment
        else:
            unmatched.append(adjustment.id)
    return found, unmatched
