"""Pack a workspace's answers into the zip that is handed in."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from hookschool import __version__
from hookschool.classroom.intake.submission import FORMAT_VERSION, MANIFEST
from hookschool.classroom.zips import write_zip
from hookschool.course import Course, Entry, Homework
from hookschool.harness import File, Files, claude_version


def pack(
    course: Course,
    answers: Mapping[Entry, Files],
    path: Path,
    name: str = "",
    refused: Mapping[str, str] | None = None,
) -> None:
    """`refused` says why an exercise is not in it, so that its grade can say the same."""
    files = {f"{e.folder}/{n}": file for e, own in answers.items() for n, file in own.items()}
    manifest = {
        "format": 1,  # which every release can grade
        "course_id": course.id,
        "course_version": __version__,
        "claude_code_version": claude_version(),
        "name": name,
        "created": datetime.now(UTC).isoformat(timespec="microseconds"),
        # Listed too, because a system that unpacks the zip may drop its modes.
        "executable": [name for name, file in files.items() if file.executable],
        "refused": dict(refused or {}),
    }
    if isinstance(course, Homework):
        version = FORMAT_VERSION if course.written else 2
        manifest |= {"format": version, "made_for": asdict(course.made_for)}
    files = {MANIFEST: File(json.dumps(manifest, indent=1).encode()), **files}
    write_zip(path, files, kind="a submission", known_by={MANIFEST})
