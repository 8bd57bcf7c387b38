"""Grade one answer, or recall its mark if nothing that it depends on has changed."""

import threading
from collections.abc import Callable
from dataclasses import replace

from hookschool.classroom.marking.answer import Answer
from hookschool.classroom.marking.likeness import likeness, long_files
from hookschool.classroom.marking.mark_cache import MarkCache, Marked
from hookschool.classroom.results import Mark
from hookschool.course import Entry, Variant
from hookschool.grading import Report
from hookschool.harness import Files, Runner
from hookschool.render.html import report_html

HIDDEN_ERROR = "Its hidden criteria could not be checked."


class Marker:
    """Safe to share between threads. Equal answers are graded once."""

    def __init__(self, runner: Runner, cache: MarkCache) -> None:
        self.graded = 0
        self._runner, self._cache = runner, cache
        self._locks: dict[str, threading.Lock] = {}

    def mark(self, answer: Answer, on_run: Callable[[Report], object] = lambda _: None) -> Marked:
        """`on_run` gets the report of the shown criteria, with its runs, if any are made."""
        if not answer.needs_a_run:
            report = answer.shown_report(self._runner)
            return _marked(answer.entry, report, report)
        entry, files = answer.entry, answer.files
        key = self._cache.key(entry, files, answer.has_hidden)
        with self._locks.setdefault(key, threading.Lock()):
            if known := self._cache.recall(key):
                return known
            shown = answer.shown_report(self._runner)
            on_run(shown)
            whole = answer.whole_report(shown, self._runner)
            marked = _marked(entry, shown, whole)
            mark = replace(
                marked.mark,
                is_the_solution=_is_the_solution(entry, files),
                likeness=likeness(files),
                long_files=long_files(files, entry.starter),
            )
            marked = replace(marked, mark=mark)
            self.graded += 1
            self._cache.remember(key, marked)
            return marked


def _marked(entry: Entry, shown: Report, whole: Report) -> Marked:
    mark = Mark(whole.status, whole.score, _mistakes_in(whole, entry), shown.error)
    html = report_html(replace(shown, runs=()) if shown.status == "passed" else shown)
    if not whole.hidden_worth:
        return Marked(mark, html)
    if whole.error != shown.error:
        return Marked(replace(mark, error=HIDDEN_ERROR, hidden_error=whole.error), html)
    mark = replace(mark, hidden_worth=whole.hidden_worth, hidden_score=whole.hidden_score)
    return Marked(mark, html, report_html(whole.hidden_part))


def _mistakes_in(report: Report, entry: Entry) -> dict[str, str]:
    """By the diagnosis's name for the cause or, failing that, by the criterion.

    A later failure with no cause of its own is taken to follow from an earlier one.
    """
    mistakes: dict[str, str] = {}
    for number, verdict in enumerate(report.criteria, 1):
        if verdict.passed or verdict.skipped:
            continue
        if verdict.mistake:
            mistakes.setdefault(verdict.mistake, verdict.detail)
        elif not mistakes and isinstance(entry, Variant):  # each words its criteria differently
            title = f"missed criterion {number} of `{entry.id}`"
            mistakes[title] = f"In one variant, “{verdict.text}”: {verdict.detail}"
        elif not mistakes:
            mistakes[f"missed “{verdict.text}”"] = verdict.detail
    return mistakes


def _is_the_solution(entry: Entry, files: Files) -> bool:
    published = {name: file for name, file in entry.solution.items() if name != "WHY.md"}
    return bool(published) and all(
        name in files and files[name].text.split() == file.text.split()
        for name, file in published.items()
    )
