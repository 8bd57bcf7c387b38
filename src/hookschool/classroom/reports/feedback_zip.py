"""The zip from which Canvas or Moodle hands each student their feedback page."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from hookschool.classroom.intake.sender import System
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.results import StudentResult, Work

FEEDBACK_ZIPS: dict[System, str] = {
    "Canvas": "canvas-feedback.zip",
    "Moodle": "moodle-feedback.zip",
}
_OUR_COMMENT = b"hookschool feedback"
_NOT_FINAL = ("awaiting_marks", "error")


@dataclass(frozen=True)
class Delivery:
    system: System
    name: str  # in the zip. Empty if the LMS has no way to take it
    result: StudentResult
    is_shared: bool  # whether a group may read it


def deliveries(
    works: Sequence[Work], results: Sequence[StudentResult], roster: Roster | None
) -> list[Delivery]:
    """One for each upload from an LMS. `works` has each sender's latest first."""
    by_id = {result.id: result for result in results}
    by_sender = {result.sender: result for result in results}
    found = []
    for work in {work.sender.id: work for work in reversed(works)}.values():
        sender, result = work.sender, by_sender.get(work.sender.id)
        seats = roster.seats_of(sender) if roster else []
        own = roster.own_seat(sender) if roster else None
        if own and (result is None or len(seats) == 1):  # another upload of theirs may count
            result = by_id[own.id]
        if sender.system and result:
            is_shared = len(seats) > 1 or bool(roster and roster.may_be_an_unknown_group(sender))
            found.append(Delivery(sender.system, _name_for(work), result, is_shared))
    return found


def is_final(result: StudentResult) -> bool:
    """Canvas keeps every page that it is sent, so none goes out that is about to change."""
    return result.status not in _NOT_FINAL


def _name_for(work: Work) -> str:
    sender = work.sender
    if sender.system == "Moodle":
        name = re.sub(r"[_/\\]", " ", sender.name)
        return (
            f"{name}_{sender.number}_assignsubmission_file_feedback.html" if sender.number else ""
        )
    # Canvas labels the comment with the name of the student's own file, which is a zip.
    return (
        f"x_{sender.id}_{work.order}_feedback.zip" if work.order and not sender.is_anonymous else ""
    )


def write_feedback_zip(file: IO[bytes], pages: Iterable[tuple[str, bytes]]) -> None:
    """One page at a time. The same pages make the same bytes."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = _OUR_COMMENT
        for name, page in pages:
            _add(archive, name, _zipped(page) if name.endswith(".zip") else page)


def is_our_zip(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == _OUR_COMMENT


def _zipped(page: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        _add(archive, "feedback.html", page)
    return packed.getvalue()


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o100644 << 16
    archive.writestr(info, data, zipfile.ZIP_DEFLATED)
