"""A digest of all that a verdict depends on. `check` and `grade` both recall verdicts by it."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from hookschool import __version__
from hookschool.course import BUILT_IN, Course, Entry, Variant
from hookschool.harness import SYSTEM_PATH, Files, Sandbox, package_folders, walk
from hookschool.knowledge.clutter import is_clutter
from hookschool.workspace.progress import fingerprint

PACKAGE = Path(__file__).parents[1]
# All else counts, whatever it is. No part may import a front end, and courses count by exercise.
_NO_PART_OF_A_VERDICT = ("cli", "notebook", "pytest_plugin", "built_in", "own_course")
_DATA = ("recipes", "lessons/families")


class VerdictKeys:
    """It reads each file once, so make a new one for each command or cell."""

    def __init__(self, course: Course, sandbox: Sandbox) -> None:
        self._course, self._sandbox = course, sandbox
        self._digests_in = cache(_digests_in)

    def key(self, entry: Entry, files: Files, *more: object) -> str:
        trees = [fingerprint(entry.starter), fingerprint(files)]
        drawn_from = (entry.seed, entry.seeding) if isinstance(entry, Variant) else ()
        facts = (self._machine, self._grader_of(entry), entry.id, drawn_from, trees, more)
        return _digest(repr(facts).encode())

    @cached_property
    def _machine(self) -> str:
        """An answer that failed for want of `jq` is graded again once that is installed."""
        engine = (__version__, _code_version(PACKAGE), sys.version, self._sandbox)
        return _digest(repr((engine, list(_installed()))).encode())

    def _grader_of(self, entry: Entry) -> list[tuple[str, str]]:
        """A grader may use any helper or data in its course's `graders/`."""
        others = {each.grader_path for each in self._course.entries} - {entry.grader_path}
        # Hidden criteria may be this course's own, and any course may use the built-in one's data.
        folders = [entry.grader_path.parents[1], self._course.root / "graders"]
        folders += [root / name for root in (BUILT_IN, self._course.root) for name in _DATA]
        found = (item for each in dict.fromkeys(folders) for item in self._digests_in(each))
        return [(path.name, digest) for path, digest in found if path not in others]


@cache  # a process goes on with the code that it has loaded
def _code_version(package: Path) -> str:
    parts = sorted(path for path in package.iterdir() if path.name not in _NO_PART_OF_A_VERDICT)
    files = (path for part in parts if not is_clutter(part.name) for path in (part, *walk(part)))
    return _digest(repr([(path.name, digest) for path, digest in _digests(files)]).encode())


def _installed() -> Iterator[object]:
    """Python's libraries, with Claude Code, and when the system's programs last changed."""
    for folder in package_folders():
        with suppress(OSError):
            yield sorted(name for name in os.listdir(folder) if not is_clutter(name))
    for folder in SYSTEM_PATH.split(":"):
        with suppress(OSError):
            yield os.stat(folder).st_mtime_ns


def _digests_in(folder: Path) -> list[tuple[Path, str]]:
    return _digests(walk(folder))


def _digests(paths: Iterable[Path]) -> list[tuple[Path, str]]:
    return [(path, _digest(path.read_bytes())) for path in paths if path.is_file()]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
