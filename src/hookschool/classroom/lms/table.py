"""An LMS's CSV file, as exported or as a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hookschool.classroom.intake.members import ClassroomError

MAX_BYTES = 10 * 2**20
_MOST_LINES_ABOVE_THE_HEADER = 20


@dataclass(frozen=True)
class Table:
    header: list[str]
    lines: list[list[str]]  # none is shorter than the header
    delimiter: str
    encoding: str

    def column_of(self, *titles: str) -> int | None:
        """Of the first of these titles that it has."""
        wanted = map(_title_key, titles)
        return next((self._titles.index(key) for key in wanted if key in self._titles), None)

    @cached_property
    def _titles(self) -> list[str]:
        return list(map(_title_key, self.header))

    def cell(self, line: Sequence[str], *titles: str) -> str:
        at = self.column_of(*titles)
        return "" if at is None else line[at].strip()


def readings(path: Path) -> Iterator[Table]:
    """Each table that the file could be, by its separator and by the line of its header."""
    if path.stat().st_size > MAX_BYTES:
        raise ClassroomError(f"{path} is over the limit of {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ClassroomError(f"{path} is not UTF-8 text. Save it as `CSV UTF-8`.") from error
    encoding = "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            lines = [line for line in reader if any(map(str.strip, line))]
        except csv.Error:
            continue
        for top, header in enumerate(lines[:_MOST_LINES_ABOVE_THE_HEADER]):
            padded = [line + [""] * (len(header) - len(line)) for line in lines[top + 1 :]]
            yield Table(header, padded, delimiter, encoding)


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _title_key(title: str) -> str:
    """`LastName`, `Last name` and `last_name` are one title."""
    return re.sub(r"[ _]", "", plain(title))


def number(cell: str) -> float | None:
    """With either decimal mark. `1,000` could be two numbers, so it is none."""
    text = plain(cell)
    if not re.fullmatch(r"\d+(\.\d+|,(?!\d{3}$)\d+)?", text):
        return None
    return float(text.replace(",", "."))


def intact(id: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?e\+\d+", plain(id)):
        raise ClassroomError(
            f"A spreadsheet has shortened an id to `{id}`, and its last digits are lost. "
            "Use the file as it was exported, or format the column as text and enter the id again."
        )
    return id


def whole_number(cell: str) -> str:
    """An id, which a spreadsheet may have saved as `101.0`. Empty if the cell holds none."""
    found = re.fullmatch(r"(\d+)(?:[.,]0+)?", plain(cell))
    return found[1] if found else ""
