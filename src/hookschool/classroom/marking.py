"""Grade one answer, or recall its mark if nothing that it depends on has changed."""

import hashlib
import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.course import Entry
from hookschool.grading import Report, Verdict
from hookschool.harness import Files, Runner, claude_version
from hookschool.render.html import report_html
from hookschool.workspace.progress import fingerprint

_SHARED_CODE = (
    "harness/**/*.py",
    "diagnosis/*.py",
    "grading/**/*.py",
    "render/**/*.*",
)


@dataclass(frozen=True)
class Mark:
    report: Report  # without its runs, which would fill the memory
    is_the_solution: bool = False


def _digest(paths: Iterable[Path]) -> str:
    sources = (path for path in sorted(paths) if "__pycache__" not in path.parts)
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()


@cache
def _grader_version(entry: Entry) -> str:
    shared = (path for pattern in _SHARED_CODE for path in PACKAGE.glob(pattern))
    code = _digest([*shared, entry.grader_path])
    return f"{entry.id} {code} {fingerprint(entry.starter)} {claude_version()}"


def _is_the_solution(entry: Entry, files: Files) -> bool:
    published = {name: file for name, file in entry.solution.items() if name != "WHY.md"}
    return bool(published) and all(
        name in files and files[name].text.split() == file.text.split()
        for name, file in published.items()
    )


class Marker:
    """Safe to share between threads. Equal answers are graded once."""

    def __init__(self, runner: Runner, folder: Path, sandboxed: bool) -> None:
        self.graded = 0
        self._runner, self._folder, self._sandboxed = runner, folder, sandboxed
        self._locks: dict[str, threading.Lock] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def mark(self, entry: Entry, files: Files) -> tuple[Mark, str]:
        """The mark, and the report as HTML."""
        if not files or files == entry.starter:
            report = entry.grade(files, self._runner)
            return Mark(report), report_html(report)
        version = f"{_grader_version(entry)} {self._sandboxed} {fingerprint(files)}"
        path = self._folder / f"{hashlib.sha256(version.encode()).hexdigest()}.json"
        with self._locks.setdefault(path.name, threading.Lock()):
            report, html = _recall(path) or self._grade(entry, files, path)
        return Mark(report, _is_the_solution(entry, files)), html

    def _grade(self, entry: Entry, files: Files, path: Path) -> tuple[Report, str]:
        full = entry.grade(files, self._runner)
        report = replace(full, runs=())
        html = report_html(report if report.status == "passed" else full)
        self.graded += 1
        if report.status != "error":
            unfinished = path.with_suffix(".part")
            unfinished.write_text(json.dumps({"report": asdict(report), "html": html}))
            unfinished.replace(path)
        return report, html


def _recall(path: Path) -> tuple[Report, str] | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        saved = json.loads(path.read_bytes())
        criteria = tuple(Verdict(**verdict) for verdict in saved["report"]["criteria"])
        return Report(**{**saved["report"], "criteria": criteria, "runs": ()}), saved["html"]
    return None
