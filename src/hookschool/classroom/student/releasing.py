"""Give an assignment its secret, and keep a class on the variants that it has been handed."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hookschool.course import Assignment, FamilyEntry
from hookschool.course.assignment_file import record_release, record_secret
from hookschool.course.families import CLASS_SIZE
from hookschool.course.handout import MANIFEST, Manifest, differences, read_manifest
from hookschool.course.seeding import WITHOUT_A_KEY, key_of
from hookschool.manifests import Damaged, Newer
from hookschool.manifests.limits import MAX_BYTES

_FEWEST_VARIANTS = CLASS_SIZE * 2 // 3


@dataclass(frozen=True)
class Earlier:
    """A handout that students may have."""

    path: Path
    about: Manifest


def _earlier_handout(assignment: Assignment, out: Path | None) -> Earlier | None:
    """The one that `out` replaces, or else the assignment's newest beside it or beside the file."""
    if out and (about := _manifest_in(out)):
        return Earlier(out, about)
    folders = {path.parent for path in (assignment.path, out) if path}
    found = (
        Earlier(path, about)
        for folder in folders
        for path in folder.glob("*.[zZ][iI][pP]")
        if (about := _manifest_in(path)) and about.id == assignment.id
    )
    return max(found, key=lambda each: each.path.stat().st_mtime, default=None)


def _manifest_in(path: Path) -> Manifest | None:
    faults = (OSError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
    if path.is_file():
        with (
            suppress(*faults, Damaged, Newer),
            zipfile.ZipFile(path) as archive,
            archive.open(MANIFEST) as manifest,
        ):
            return read_manifest(manifest.read(MAX_BYTES + 1))
    return None


def settle_secret(assignment: Assignment, out: Path | None = None) -> list[str]:
    """Add to the assignment's file what it lacks, and say so. It then has to be loaded again.

    `out` is where its handout is about to be written.
    """
    said, secret = [], assignment.seeding.secret
    if not secret:
        secret = record_secret(assignment.path)
        said.append(
            f"{assignment.path.name} now holds a secret. Keep the file from students, and give "
            "this copy of it to whoever grades."
        )
    if assignment.is_released:
        return said
    earlier = _earlier_handout(assignment, out)
    if earlier and earlier.about.id == assignment.id:
        is_lost = earlier.about.key not in ("", key_of(secret))
        if is_lost:
            said.append(
                f"! The secret that {earlier.path} was released with is not in "
                f"{assignment.path.name}. Put that `secret` line back, from version control or "
                "from whoever released it. Without it, `release` keeps students on their "
                "variants, but hidden inputs differ and no solution is shown."
            )
        if out or not is_lost:
            record_release(assignment.path, earlier.about.key)
    elif out:
        record_release(assignment.path, key_of(secret))
        said.append(
            f"{assignment.path.name} now names this handout, and work from any other gets no "
            "score. Commit or share the file again, and build any Gradescope autograder again. "
            f'If students already have a handout from 0.2.0, set `released = "{WITHOUT_A_KEY}"` '
            "in it, and release again."
        )
    elif assignment.families:
        said.append(
            "It has not been released yet. If students already have a handout from 0.2.0, add "
            f'`released = "{WITHOUT_A_KEY}"` at the top of the file, and run this again.'
        )
    return said


def release_cautions(assignment: Assignment, out: Path) -> Iterator[str]:
    earlier = _earlier_handout(assignment, out)
    if earlier and (changes := list(differences(earlier.about, assignment))):
        heading = f"! If students already have {earlier.path}, this would split the class:"
        advice = "Their work would get no score. Undo the change, or have everybody start again."
        yield "\n  ".join([heading, *changes, advice])
    if assignment.families and not assignment.seeding.key:
        yield (
            "! Students keep the variants of the handout from 0.2.0. Those rest on no secret, so "
            "a student can have their solution printed. If nobody has that handout, delete it, "
            "the new one and the line `released`, and release again."
        )
    for name, task in assignment.tasks.items():
        count = len(set(task.source.sample)) if isinstance(task.source, FamilyEntry) else CLASS_SIZE
        if count < _FEWEST_VARIANTS:
            yield (
                f"! `{name}` has too few variants for a class: {CLASS_SIZE} students would get "
                f"about {count} different ones, and could share answers. Let `draw` choose more."
            )
