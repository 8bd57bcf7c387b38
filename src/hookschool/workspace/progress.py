"""How far a learner has got, from the last check of each exercise."""

import hashlib
from contextlib import suppress
from typing import Literal

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import Files, TreeRefused
from hookschool.workspace import journal
from hookschool.workspace.folder import Workspace

# `unchecked`: edited since its last check.
Standing = Literal["passed", "failed", "unchecked", "not_started"]


def fingerprint(files: Files) -> str:
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(repr((name, file.executable, len(file.data))).encode() + file.data)
    return digest.hexdigest()


def record(workspace: Workspace, files: Files, report: Report) -> None:
    if report.status in ("passed", "failed"):
        workspace.remember("progress", report.id, f"{report.status} {fingerprint(files)}")
    mistakes = sorted({v.mistake for v in report.criteria if v.mistake and not v.passed})
    journal.append(workspace, "check", exercise=report.id, status=report.status, mistakes=mistakes)


def record_hint(workspace: Workspace, entry: Entry, number: int) -> None:
    with suppress(OSError):  # a hint is still given on a full disk
        journal.append(workspace, "hint", exercise=entry.id, number=number)


def standings(workspace: Workspace) -> dict[Entry, Standing]:
    return {entry: _standing(workspace, entry) for entry in workspace.course.entries}


def _standing(workspace: Workspace, entry: Entry) -> Standing:
    try:
        files = workspace.files(entry)
    except TreeRefused:
        return "failed"
    if not files or files == entry.starter:
        return "not_started"
    status, _, checked = (workspace.recall("progress", entry.id) or "").partition(" ")
    if checked != fingerprint(files):
        return "unchecked"
    return "passed" if status == "passed" else "failed"


def next_entry(workspace: Workspace) -> Entry | None:
    """The first exercise that has not passed."""
    return next((e for e in workspace.course.entries if _standing(workspace, e) != "passed"), None)


def next_hint(workspace: Workspace, entry: Entry) -> list[str]:
    """The hints given so far, and one more."""
    hints = entry.exercise.hints
    given = workspace.recall("hints", entry.id) or ""
    count = min(int(given) + 1 if given.isdigit() else 1, len(hints))
    workspace.remember("hints", entry.id, str(count))
    record_hint(workspace, entry, count)
    return list(hints[:count])
