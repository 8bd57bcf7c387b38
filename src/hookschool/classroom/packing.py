"""Pack a workspace's answers, then check what was packed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from hookschool import __version__
from hookschool.classroom.intake.members import ClassroomError, Unreadable, of_file, unpack
from hookschool.classroom.intake.submission import (
    FORMAT_VERSION,
    MANIFEST,
    is_answer,
    read_submission,
)
from hookschool.classroom.zips import write_zip
from hookschool.course import Course, Entry
from hookschool.grading import Report
from hookschool.harness import File, Files, Runner, TreeRefused, claude_version
from hookschool.workspace import Workspace, hard_coded_path


@dataclass(frozen=True)
class Receipt:
    reports: list[Report]  # of the exercises in the zip
    out_of: int

    @property
    def summary(self) -> str:
        score = round(sum(report.score for report in self.reports), 2)
        passed = sum(report.status == "passed" for report in self.reports)
        return (
            f"Score: {score:g} of {self.out_of} for the whole course. "
            f"{passed} of the {len(self.reports)} exercises that you packed have passed."
        )


def answers_in(workspace: Workspace) -> dict[Entry, Files]:
    """The exercises that differ from their starters."""
    answers: dict[Entry, Files] = {}
    for entry in workspace.course.entries:
        try:
            files = {n: file for n, file in workspace.files(entry).items() if is_answer(entry, n)}
        except TreeRefused as refusal:
            raise ClassroomError(f"{entry.folder} cannot be packed. {refusal}") from refusal
        if files and files != entry.starter:
            answers[entry] = files
    return answers


def pack(course: Course, answers: dict[Entry, Files], path: Path, name: str = "") -> None:
    files = {f"{e.folder}/{n}": file for e, own in answers.items() for n, file in own.items()}
    manifest = {
        "format": FORMAT_VERSION,
        "course_id": course.id,
        "course_version": __version__,
        "claude_code_version": claude_version(),
        "name": name,
        "created": datetime.now(UTC).isoformat(timespec="microseconds"),
        # Listed too, because a system that unpacks the zip may drop its modes.
        "executable": [name for name, file in files.items() if file.executable],
    }
    write_zip(
        path,
        {MANIFEST: File(json.dumps(manifest, indent=1).encode()), **files},
        kind="a submission",
        known_by={MANIFEST},
    )


def check_packed(
    workspace: Workspace, path: Path, on_done: Callable[[], object] = lambda: None
) -> Receipt:
    """Read the zip back as `grade` will, and grade that."""
    try:
        answers = read_submission(unpack(of_file(path, path.name)), workspace.course).answers
    except Unreadable as problem:
        raise ClassroomError(f"{path} could not be graded as it is. {problem}") from problem

    def check_one(entry: Entry) -> Report:
        files = answers[entry.id]
        report = hard_coded_path(workspace, entry, files) or entry.grade(files, runner)
        on_done()
        return report

    runner = Runner()
    entries = workspace.course.entries
    return Receipt(runner.map(check_one, (e for e in entries if e.id in answers)), len(entries))
