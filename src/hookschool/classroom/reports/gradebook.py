"""grades.csv, and how any text is kept from becoming a spreadsheet formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from hookschool import __version__
from hookschool.classroom.results import Row, points
from hookschool.course import Entry
from hookschool.harness import claude_version
from hookschool.render.words import visible

_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-|[+-]?[\d.,]+")


def write_csv(
    path: Path, table: Iterable[Sequence[str]], delimiter: str = ",", encoding: str = "utf-8"
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(_as_text, row) for row in table)


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def write_gradebook(path: Path, rows: Sequence[Row], entries: Sequence[Entry]) -> None:
    names, versions = [entry.id for entry in entries], [__version__, claude_version()]
    header = ["id", "name", "status", "late", "score", "max_score", *names]
    table = [[*header, "reason", "notes", "course_version", "claude_code_version"]]
    for row in rows:
        reports = (row.marks[name].report if name in row.marks else None for name in names)
        scores = [points(r.score if r and r.status != "error" else None) for r in reports]
        about = [row.id, row.name, row.status, "yes" if row.late else "no", points(row.score)]
        remarks = [row.reason, " ".join(row.notes)]
        table.append(
            [*map(visible, about), str(len(names)), *scores, *map(visible, remarks), *versions]
        )
    write_csv(path, table)
