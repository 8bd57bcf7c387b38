"""How far a learner has got, from the last check of each exercise."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from hookschool.course import Entry
from hookschool.grading import Report
from hookschool.harness import Files, TreeRefused, read_tree
from hookschool.workspace import given, journal
from hookschool.workspace.folder import Workspace

# `unchecked`: edited since its last check.
Standing = Literal["passed", "failed", "unchecked", "not_started"]


def fingerprint(files: Files) -> str:
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(repr((name, file.executable, len(file.data))).encode() + file.data)
    return digest.hexdigest()


def record(workspace: Workspace, files: Files, report: Report) -> None:
    note = f"{report.status} {fingerprint(files)}"
    is_unchanged = workspace.recall("progress", report.id) == note
    if report.status in ("passed", "failed"):
        workspace.remember("progress", report.id, note)
    missed = {n: v for n, v in enumerate(report.criteria, 1) if not v.passed and not v.skipped}
    journal.append(
        workspace,
        "check",
        exercise=report.id,
        status=report.status,
        mistakes=list(dict.fromkeys(v.mistake for v in missed.values() if v.mistake)),
        missed=min(missed, default=None),
        unchanged=is_unchanged,
    )


def record_hint(workspace: Workspace, entry: Entry, number: int) -> None:
    with suppress(OSError):  # a hint is still given on a full disk
        workspace.remember("hints", entry.id, str(max(number, hints_given(workspace, entry))))
        journal.append(workspace, "hint", exercise=entry.id, number=number)


def hints_given(workspace: Workspace, entry: Entry) -> int:
    """In notebooks and terminals together."""
    so_far = workspace.recall("hints", entry.id) or ""
    return min(int(so_far), len(entry.exercise.hints)) if so_far.isdigit() else 0


def standings(workspace: Workspace) -> dict[Entry, Standing]:
    return {entry: standing_of(workspace, entry) for entry in workspace.course.entries}


def standing_of(workspace: Workspace, entry: Entry) -> Standing:
    try:
        files = workspace.files(entry)
    except TreeRefused:
        return "failed"
    if given.is_unstarted(workspace, entry, files):
        return "not_started"
    status, _, checked = (workspace.recall("progress", entry.id) or "").partition(" ")
    if not checked or checked not in _fingerprints(workspace, entry, files):
        return "unchecked"
    return "passed" if status == "passed" else "failed"


def _fingerprints(workspace: Workspace, entry: Entry, files: Files) -> Iterator[str]:
    yield fingerprint(files)
    with suppress(TreeRefused):  # format 1 counted logs and the like too
        yield fingerprint(read_tree(workspace.root / entry.folder))


def has_passed(workspace: Workspace, entry: Entry) -> bool:
    return standing_of(workspace, entry) == "passed"


def next_entry(workspace: Workspace) -> Entry | None:
    """The first exercise that has not passed. Optional ones wait until all the others have."""
    course = workspace.course
    in_turn = sorted(course.entries, key=lambda entry: entry in course.optional)
    return next((entry for entry in in_turn if not has_passed(workspace, entry)), None)


def next_hint(workspace: Workspace, entry: Entry) -> list[str]:
    """The hints given so far, and one more."""
    hints = entry.exercise.hints
    count = min(hints_given(workspace, entry) + 1, len(hints))
    record_hint(workspace, entry, count)
    return list(hints[:count])
