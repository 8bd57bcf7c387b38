"""Grade one answer, or recall its mark if nothing that it depends on has changed."""

import threading
from dataclasses import replace

from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.marking.likeness import likeness, long_files
from hookschool.classroom.marking.mark_cache import MarkCache, Marked
from hookschool.classroom.results import Mark
from hookschool.course import Entry
from hookschool.course.editions import is_untouched
from hookschool.grading import Report, judging
from hookschool.harness import Files, Runner
from hookschool.render.html import report_html

HIDDEN_ERROR = "Its hidden criteria could not be checked."


class Marker:
    """Safe to share between threads. Equal answers are graded once."""

    def __init__(self, runner: Runner, cache: MarkCache, with_hidden: bool = False) -> None:
        self.graded = 0
        self._runner, self._cache, self._with_hidden = runner, cache, with_hidden
        self._locks: dict[str, threading.Lock] = {}

    def mark(self, entry: Entry, submission: Submission) -> Marked:
        if difference := submission.difference(entry):
            report = Report(entry.id, entry.id, "error", (), difference)
        elif reason := submission.refused.get(entry.id):
            report = judging.refused(entry.id, entry.exercise, reason, "files past a limit")
        else:
            return self.mark_files(entry, submission.answers.get(entry.id, {}))
        return _marked(report, report)

    def mark_files(self, entry: Entry, files: Files) -> Marked:
        if is_untouched(entry, files):
            report = entry.grade_shown(files, self._runner)
            return _marked(report, report)
        key = self._cache.key(entry, files, self._with_hidden)
        with self._locks.setdefault(key, threading.Lock()):
            if known := self._cache.recall(key):
                return known
            shown = entry.grade_shown(files, self._runner)
            whole = entry.add_hidden(shown, files, self._runner) if self._with_hidden else shown
            marked = _marked(shown, whole)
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


def _marked(shown: Report, whole: Report) -> Marked:
    """A mistake goes by the diagnosis's name for the cause or, failing that, by the criterion."""
    mistakes: dict[str, str] = {}
    for verdict in whole.criteria:
        if not verdict.passed and not verdict.skipped:
            mistakes.setdefault(verdict.mistake or f"missed “{verdict.text}”", verdict.detail)
    mark = Mark(whole.status, whole.score, mistakes, shown.error)
    html = report_html(replace(shown, runs=()) if shown.status == "passed" else shown)
    if not whole.hidden_worth:
        return Marked(mark, html)
    if whole.error != shown.error:
        return Marked(replace(mark, error=HIDDEN_ERROR, hidden_error=whole.error), html)
    mark = replace(mark, hidden_worth=whole.hidden_worth, hidden_score=whole.hidden_score)
    return Marked(mark, html, report_html(whole.hidden_part))


def _is_the_solution(entry: Entry, files: Files) -> bool:
    published = {name: file for name, file in entry.solution.items() if name != "WHY.md"}
    return bool(published) and all(
        name in files and files[name].text.split() == file.text.split()
        for name, file in published.items()
    )
