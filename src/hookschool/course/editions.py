"""Digests that recognise a course's own material, as it is now and as it was released."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hookschool.course.errors import CourseError
from hookschool.harness import File, Files
from hookschool.manifests import Damaged, Newer, read_stored

RELEASED = "released.json"  # in lessons/, if the course keeps one
FORMAT_VERSION = 1

# One version of a starter: the digest of each file.
StarterEdition = dict[str, str]
# One version of a notebook: the digest of each cell.
NotebookEdition = list[str]


@dataclass(frozen=True)
class Released:
    format: int
    starters: dict[str, list[StarterEdition]]
    notebooks: dict[str, list[NotebookEdition]]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(file: File) -> str:
    return digest(bytes([file.executable]) + file.data)


def starter_edition(files: Files) -> StarterEdition:
    return {name: file_digest(file) for name, file in files.items()}


def released_notebooks(lessons: Path, name: str) -> list[NotebookEdition]:
    """Oldest first."""
    return list(read_released(lessons).notebooks.get(name, []))


@cache
def read_released(lessons: Path) -> Released:
    path = lessons / RELEASED
    try:
        return read_stored(path.read_bytes(), Released, FORMAT_VERSION)
    except FileNotFoundError:
        return Released(FORMAT_VERSION, {}, {})
    except Newer:
        raise CourseError(f"A newer hookschool wrote {path}. Upgrade to use this course.") from None
    except Damaged as error:
        raise CourseError(f"{path} is damaged: {error}") from error
