"""What laying out a workspace is about to do, and afterwards what it did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hookschool.harness import File

Action = Literal[
    "updated",  # it held no work, and is now the course's
    "carried_over",  # a notebook is the course's new one, with the learner's cells in it
    "answer_kept",  # the starter changed, and the learner's files stay
    "mended",  # a file was cut off, or a notebook unreadable
    "moved",  # the exercise is now in another lesson
]


@dataclass
class PendingWrites:
    # By name in the workspace. None removes the file.
    files: dict[str, File | None] = field(default_factory=dict)
    # The editions to note as given, while the files are being written and once they all are.
    given_during: dict[str, list[Any]] = field(default_factory=dict)
    given_after: dict[str, list[Any]] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)


@dataclass(frozen=True)
class Update:
    added: int  # files
    actions: dict[str, Action]  # by the name of a notebook, a folder or a file
    backup: Path | None
