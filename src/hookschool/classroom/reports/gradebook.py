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


def gradebook(results: Sequence[StudentResult], exercises: Sequence[str]) -> bytes:
    table = [[*_FIRST, *exercises, *_LAST]]
    for result in results:
        marked = {id for id, mark in result.marks.items() if mark.status != "error"}
        line = [
            result.id,
            result.name,
            result.status,
            "yes" if result.late else "no",
            points(result.score),
            points(result.max_score),
            *(points(result.earned(id)) if id in marked else "" for id in exercises),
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


def loses_scores(earlier: bytes, results: Sequence[StudentResult]) -> bool:
    """Whether an earlier grades.csv holds a score that these results change or lack."""
    if not (before := read_gradebook(earlier)):
        return False
    totals = {(from_text(row["id"]), row["score"]) for row in _rows(earlier) if row["score"]}
    same_exercises = {tuple(r.marks) for r in before} <= {(), *(tuple(r.marks) for r in results)}
    if same_exercises and not totals <= {(r.id, points(r.score)) for r in results}:
        return True  # a penalty or an adjustment may be all that changed
    return not _scores(before) <= _scores(results)


def _scores(results: Sequence[StudentResult]) -> set[tuple[str, str, str]]:
    graded = (result for result in results if result.status == "graded")
    return {(r.id, id, points(r.earned(id))) for r in graded for id in r.marks}


def _result(line: list[str], exercises: Sequence[str]) -> StudentResult:
    id, name, status, late, _, _, *scores, reason, notes, hookschool, claude_code = line
    if status not in get_args(ResultStatus):
        raise ValueError(f"{status} is not a status")
    marks = dict(zip(exercises, map(_mark, scores), strict=True)) if status == "graded" else {}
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
