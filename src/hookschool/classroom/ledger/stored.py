"""What `grade` remembers between runs, as it is stored."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.lms.columns import FilledColumn
from hookschool.classroom.marking.papers import Paper
from hookschool.classroom.results import Mark, StudentResult, Work

FORMAT_VERSION = 2  # which adds students' own files and texts, and what people have to mark


@dataclass(frozen=True)
class Ledger:
    course: str = ""
    runs: int = 0
    works: Sequence[Work] = ()
    columns: Sequence[FilledColumn] = ()  # the one filled last comes first
    by_group: bool = False  # whether a roster's groups gave out grades
    # The digest of each file that was written. While it is being replaced, it has two.
    files: Mapping[str, Sequence[str]] = field(default_factory=dict)
    assignment: str = ""
    papers: Sequence[Paper] = ()

    def as_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}).encode()


def parse_ledger(data: bytes, shown_as: object) -> Ledger:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT_VERSION:
            raise ClassroomError(f"A newer hookschool wrote {shown_as}. Upgrade hookschool.")
        return Ledger(
            stored["course"],
            stored["runs"],
            [_work(work) for work in stored["works"]],
            [FilledColumn(**column) for column in stored["columns"]],
            stored["by_group"],
            dict(stored["files"]),
            stored.get("assignment", ""),
            msgspec.convert(stored.get("papers", []), list[Paper]),
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ClassroomError(
            f"{shown_as} is damaged. Delete it, and the earlier grades are read from grades.csv."
        ) from error


def _work(stored: dict[str, Any]) -> Work:
    marks = {id: Mark(**mark) for id, mark in stored["result"]["marks"].items()}
    result = StudentResult(**{**stored["result"], "marks": marks})
    return Work(**{**stored, "sender": Sender(**stored["sender"]), "result": result})
