"""grades.csv: write it, and read an earlier one back."""

import csv
import io
from collections.abc import Sequence
from typing import cast, get_args

from hookschool import __version__
from hookschool.classroom.results import Mark, ResultStatus, StudentResult
from hookschool.grading.points import points
from hookschool.harness import claude_version
from hookschool.render.spreadsheet import as_text, csv_text, from_text
from hookschool.render.words import visible

GRADEBOOK = "grades.csv"
_FIRST = ["id", "name", "status", "late", "score", "max_score"]
_LAST = ["reason", "notes", "course_version", "claude_code_version"]
_MOST_CRITERIA = 16
_WAS_RUN = ("graded", "awaiting_marks")


def gradebook(results: Sequence[StudentResult], columns: Sequence[str]) -> bytes:
    """`columns` are the exercises, and the parts that people mark."""
    table = [[*_FIRST, *columns, *_LAST]]
    for result in results:
        marked = {id for id, mark in result.marks.items() if mark.status != "error"}
        earned = {id: outcome.earned for id, outcome in result.outcomes.items()}
        earned |= {id: result.earned(id) for id in marked}
        line = [
            result.id,
            result.name,
            result.status,
            "yes" if result.late else "no",
            points(result.score),
            points(result.max_score),
            *(points(earned.get(id)) for id in columns),
            result.reason,
            " ".join([*result.notes_for_instructor, *result.warnings, *result.copies]),
            *(result.versions or (__version__, claude_version())),
        ]
        table.append([as_text(visible(cell)) for cell in line])
    return csv_text(table).encode()


def read_gradebook(data: bytes) -> list[StudentResult]:
    """Nothing, if the file is not one that `gradebook` wrote."""
    try:
        header, *lines = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
        if header[: len(_FIRST)] != _FIRST or header[-len(_LAST) :] != _LAST:
            return []
        exercises = header[len(_FIRST) : -len(_LAST)]
        return [_result(list(map(from_text, line)), exercises) for line in lines if line]
    except (ValueError, csv.Error):
        return []


def what_was_set(data: bytes) -> tuple[set[str], set[str]]:
    """The exercises of a file that `read_gradebook` can read, and what its scores are out of."""
    rows = _rows(data)
    return set(rows[0]) - {*_FIRST, *_LAST}, {row["max_score"] for row in rows}


def _rows(data: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def loses_scores(earlier: bytes, now: bytes) -> bool:
    """Whether an earlier grades.csv holds a score that this one changes or lacks."""
    if not read_gradebook(earlier):
        return False
    before, after = _rows(earlier), _rows(now)
    columns = [title for title in before[0] if title not in (*_FIRST, *_LAST)]
    # A penalty or an adjustment may be all that changed. Other exercises make other totals.
    has_totals = before[0].keys() == after[0].keys()

    def scores(rows: Sequence[dict[str, str]]) -> set[tuple[str, str, str]]:
        run = [row for row in rows if row["status"] in _WAS_RUN]
        cells = {(row["id"], title, row.get(title, "")) for row in run for title in columns}
        cells |= {(row["id"], "score", row["score"]) for row in rows if has_totals}
        return {cell for cell in cells if cell[2]}

    return not scores(before) <= scores(after)


def _result(line: list[str], exercises: Sequence[str]) -> StudentResult:
    id, name, status, late, _, _, *scores, reason, notes, hookschool, claude_code = line
    if status not in get_args(ResultStatus):
        raise ValueError(f"{status} is not a status")
    status = "graded" if status in _WAS_RUN else status  # what waits is worked out afresh
    cells = zip(exercises, scores, strict=True) if status == "graded" else ()
    marks = {name: _mark(cell) for name, cell in cells if cell}
    return StudentResult(
        id,
        name,
        cast(ResultStatus, status),
        late == "yes",
        marks,
        reason,
        notes=[notes] if notes else [],
        versions=(hookschool, claude_code),
    )


def _mark(cell: str) -> Mark:
    """0.67 stands for two criteria of three, and has to scale to 66.67 as it did before."""
    score = float(cell)
    shares = (round(score * n) / n for n in range(1, _MOST_CRITERIA + 1))
    exact = next((share for share in shares if points(share) == cell), score)
    return Mark("passed" if score == 1 else "failed", exact)
