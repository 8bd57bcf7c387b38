"""The notes that say which variants a workspace was given for practice."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hookschool.course import Course, Variant
from hookschool.harness import write_whole

FORMAT_VERSION = 1
_NOTES = ".hookschool/practice"


def note_path(root: Path, name: str) -> Path:
    return root / _NOTES / f"{name}.json"


def note_variant(root: Path, variant: Variant, place: int) -> None:
    fields = {
        "format": FORMAT_VERSION,
        "place": place,
        "family": variant.source.id,
        "seed": variant.seed,
        "fingerprint": variant.fingerprint,
    }
    write_whole(note_path(root, variant.id), json.dumps(fields).encode() + b"\n")


def with_practice(root: Path, course: Course) -> Course:
    """Oldest first. A note that is damaged, newer or of a lost family must not stop the lessons."""
    families = {family.id: family for family in course.families}
    found = []
    for path in sorted((root / _NOTES).glob("*.json")):
        with suppress(ValueError, LookupError, TypeError):
            note = json.loads(path.read_bytes())
            if note["format"] == FORMAT_VERSION:
                variant = families[note["family"]].variant(note["seed"], path.stem)
                found.append((int(note["place"]), replace(variant, given=str(note["fingerprint"]))))
    found.sort(key=lambda pair: pair[0])
    return replace(course, practice=tuple(variant for _, variant in found))
