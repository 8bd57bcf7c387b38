"""The notes that say which variants a workspace was given for practice."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from hookschool.course import Course, Variant
from hookschool.harness import write_whole
from hookschool.manifests import Damaged, Newer, read_stored

FORMAT_VERSION = 1
_NOTES = ".hookschool/practice"


@dataclass(frozen=True)
class _Note:
    format: int
    place: int
    family: str
    seed: str
    fingerprint: str


def note_path(root: Path, name: str) -> Path:
    return root / _NOTES / f"{name}.json"


def note_variant(root: Path, variant: Variant, place: int) -> None:
    note = _Note(FORMAT_VERSION, place, variant.source.id, variant.seed, variant.fingerprint)
    write_whole(note_path(root, variant.id), json.dumps(asdict(note)).encode() + b"\n")


def with_practice(root: Path, course: Course) -> Course:
    """Oldest first. A note that is damaged, newer or of a lost family must not stop the lessons."""
    families = {family.id: family for family in course.families}
    found = []
    for path in sorted((root / _NOTES).glob("*.json")):
        with suppress(Damaged, Newer):
            note = read_stored(path.read_bytes(), _Note, FORMAT_VERSION)
            if note.family in families:
                variant = families[note.family].variant(note.seed, path.stem)
                found.append((note.place, replace(variant, given=note.fingerprint)))
    found.sort(key=lambda pair: pair[0])
    return replace(course, practice=tuple(variant for _, variant in found))
