"""`.grading/quiz/` among the results. It is apart from the ledger, so that sheets outlast that."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.manual_parts import short_digest
from hookschool.classroom.quiz.findings import Findings
from hookschool.classroom.quiz.sheets import Sheet, Stub
from hookschool.harness import write_whole
from hookschool.manifests import Damaged, Newer, read_stored

FORMAT_VERSION = 1
MAX_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Studied:
    """What came of trying one upload."""

    findings: Findings | None
    why_not: str = ""
    format: int = FORMAT_VERSION


@dataclass(frozen=True)
class _StoredSheet:
    sheet: Sheet
    format: int = FORMAT_VERSION


_Stored = TypeVar("_Stored", Studied, _StoredSheet)


class QuizFolder:
    def __init__(self, results: Path, assignment: str) -> None:
        self._folder = results / ".grading" / "quiz" / short_digest(assignment)

    def has_studied(self, upload: str) -> bool:
        return self._path("runs", upload).is_file()

    def studied(self, upload: str) -> Studied:
        return _read(self._path("runs", upload), Studied)

    def keep_studied(self, upload: str, studied: Studied) -> None:
        write_whole(self._path("runs", upload), json.dumps(asdict(studied)).encode())

    def stubs(self) -> Iterator[Stub]:
        for path in sorted(self._folder.glob("sheets/[0-9a-f]*.json")):
            yield _read(path, _StoredSheet).sheet.stub

    def sheet(self, owner: str) -> Sheet:
        return _read(self._path("sheets", owner), _StoredSheet).sheet

    def keep_sheet(self, sheet: Sheet) -> None:
        data = json.dumps(asdict(_StoredSheet(sheet))).encode()
        write_whole(self._path("sheets", sheet.stub.owner), data)

    def _path(self, kind: str, name: str) -> Path:
        return self._folder / kind / f"{short_digest(name)}.json"


def _read(path: Path, schema: type[_Stored]) -> _Stored:
    try:
        return read_stored(path.read_bytes(), schema, FORMAT_VERSION, MAX_BYTES)
    except Newer:
        raise ClassroomError(f"A newer hookschool wrote {path}. Upgrade hookschool.") from None
    except Damaged as error:
        raise ClassroomError(
            f"{path} is damaged. Delete it, and it is made again. If the sheets are printed, "
            "compare their codes with the key afterwards."
        ) from error
