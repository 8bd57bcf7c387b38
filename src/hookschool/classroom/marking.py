"""Grade one answer, or recall its mark if nothing that it depends on has changed."""

import threading
from dataclasses import replace

from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.mark_cache import MarkCache
from hookschool.classroom.results import Mark
from hookschool.course import Entry
from hookschool.course.editions import is_untouched
from hookschool.grading import Report, judging
from hookschool.harness import Files, Runner
from hookschool.render.html import report_html


class Marker:
    """Safe to share between threads. Equal answers are graded once."""

    def __init__(self, runner: Runner, cache: MarkCache) -> None:
        self.graded = 0
        self._runner, self._cache = runner, cache
        self._locks: dict[str, threading.Lock] = {}

    def mark(self, entry: Entry, submission: Submission) -> tuple[Mark, str]:
        """The mark, and the report as HTML."""
        if reason := submission.refused.get(entry.id):
            return _marked(judging.refused(entry.id, entry.exercise, reason, "files past a limit"))
        files = submission.answers.get(entry.id, {})
        if is_untouched(entry, files):
            return _marked(entry.grade(files, self._runner))
        key = self._cache.key(entry, files)
        with self._locks.setdefault(key, threading.Lock()):
            if known := self._cache.recall(key):
                return known
            mark, html = _marked(entry.grade(files, self._runner))
            mark = replace(mark, is_the_solution=_is_the_solution(entry, files))
            self.graded += 1
            self._cache.remember(key, mark, html)
            return mark, html


def _marked(report: Report) -> tuple[Mark, str]:
    """A mistake goes by the diagnosis's name for the cause or, failing that, by the criterion."""
    mistakes: dict[str, str] = {}
    for verdict in report.criteria:
        if not verdict.passed and not verdict.skipped:
            mistakes.setdefault(verdict.mistake or f"missed “{verdict.text}”", verdict.detail)
    shown = replace(report, runs=()) if report.status == "passed" else report
    return Mark(report.status, report.score, mistakes, report.error), report_html(shown)


def _is_the_solution(entry: Entry, files: Files) -> bool:
    published = {name: file for name, file in entry.solution.items() if name != "WHY.md"}
    return bool(published) and all(
        name in files and files[name].text.split() == file.text.split()
        for name, file in published.items()
    )
