"""Marks that are already known, filed under everything that they depend on."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.results import Mark
from hookschool.course import Course, Entry
from hookschool.harness import Files, claude_version, walk, write_whole
from hookschool.workspace.progress import fingerprint

_SHARED_CODE = ("harness", "diagnosis", "grading", "course", "render")
_MARKING_CODE = ("classroom/marking.py", "classroom/results.py")


class MarkCache:
    """It can be thrown away: what cannot be read is graded again."""

    def __init__(self, folder: Path, course: Course, sandboxed: bool) -> None:
        self._folder, self._course = folder, course
        code = [path for part in _SHARED_CODE for path in walk(PACKAGE / part)]
        code += [path for name in _MARKING_CODE for path in PACKAGE.glob(name)]
        self._engine = f"{_digest(code)} {claude_version()} {sandboxed}"
        self._versions: dict[Entry, str] = {}

    def key(self, entry: Entry, files: Files) -> str:
        if entry not in self._versions:
            self._versions[entry] = self._version_of(entry)
        facts = f"{self._engine} {self._versions[entry]} {fingerprint(files)}"
        return hashlib.sha256(facts.encode()).hexdigest()

    def recall(self, key: str) -> tuple[Mark, str] | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads((self._folder / f"{key}.json").read_bytes())
            return Mark(**saved["mark"]), saved["html"]
        return None

    def remember(self, key: str, mark: Mark, html: str) -> None:
        if mark.status != "error":
            saved = json.dumps({"mark": asdict(mark), "html": html})
            write_whole(self._folder / f"{key}.json", saved.encode())

    def _version_of(self, entry: Entry) -> str:
        """A grader may use any helper or data in its course's `graders/`."""
        others = {each.grader_path for each in self._course.entries} - {entry.grader_path}
        graders = (path for path in walk(entry.grader_path.parents[1]) if path not in others)
        material = f"{fingerprint(entry.starter)} {fingerprint(entry.solution)}"
        return f"{entry.id} {_digest(graders)} {material}"


def _digest(paths: Iterable[Path]) -> str:
    sources = (path for path in sorted(paths) if path.is_file())
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()
