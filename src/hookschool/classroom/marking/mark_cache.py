"""Marks that are already known, filed under everything that they depend on."""

import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import distributions
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.results import Mark
from hookschool.course import BUILT_IN, Course, Entry
from hookschool.harness import Files, claude_version, walk, write_whole
from hookschool.knowledge.clutter import is_clutter
from hookschool.workspace.progress import fingerprint

# All else counts, whatever it is. No part may import a front end, and courses count by exercise.
_NO_PART_OF_A_VERDICT = ("cli", "notebook", "pytest_plugin", "built_in", "own_course")
_DATA = ("recipes", "lessons/families")


@dataclass(frozen=True)
class Marked:
    mark: Mark
    html: str  # the report, as a student may see it
    hidden_html: str = ""


class MarkCache:
    """It can be thrown away: what cannot be read is graded again."""

    def __init__(self, folder: Path, course: Course, sandboxed: bool) -> None:
        self._folder, self._course = folder, course
        self._engine = f"{_code_version()} {sys.version} {claude_version()} {sandboxed}"
        self._versions: dict[Path, str] = {}

    def key(self, entry: Entry, files: Files, with_hidden: bool = False) -> str:
        if entry.grader_path not in self._versions:
            self._versions[entry.grader_path] = self._version_of(entry)
        trees = [fingerprint(each) for each in (entry.starter, entry.solution, files)]
        version = self._versions[entry.grader_path]
        facts = repr((self._engine, version, entry.id, entry.hidden_seed, trees, with_hidden))
        return hashlib.sha256(facts.encode()).hexdigest()

    def recall(self, key: str) -> Marked | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads((self._folder / f"{key}.json").read_bytes())
            return Marked(Mark(**saved["mark"]), saved["html"], saved["hidden_html"])
        return None

    def remember(self, key: str, marked: Marked) -> None:
        if marked.mark.status != "error":
            write_whole(self._folder / f"{key}.json", json.dumps(asdict(marked)).encode())

    def _version_of(self, entry: Entry) -> str:
        """A grader may use any helper or data in its course's `graders/`."""
        others = {each.grader_path for each in self._course.entries} - {entry.grader_path}
        # Hidden criteria may be this course's own, and any course may use the built-in one's data.
        folders = {entry.grader_path.parents[1], self._course.root / "graders"}
        folders |= {root / name for root in (BUILT_IN, self._course.root) for name in _DATA}
        return _digest(path for each in folders for path in walk(each) if path not in others)


def _code_version() -> str:
    """Of this package, and of every library that is installed beside it."""
    parts = [path for path in PACKAGE.iterdir() if path.name not in _NO_PART_OF_A_VERDICT]
    files = [path for part in parts if not is_clutter(part.name) for path in (part, *walk(part))]
    libraries = sorted(f"{each.name} {each.version}" for each in distributions())
    return f"{_digest(files)} {libraries}"


def _digest(paths: Iterable[Path]) -> str:
    sources = [(path.name, path.read_bytes()) for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(repr(sources).encode()).hexdigest()
