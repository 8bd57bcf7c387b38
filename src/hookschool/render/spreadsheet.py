"""CSV files, and how any text is kept from becoming a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"-|[+-]?[\d.,]+")


def csv_text(table: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(table)
    return text.getvalue()


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell
