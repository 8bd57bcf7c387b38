"""Grade the latest upload of one student or group."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from hookschool import __version__
from hookschool.classroom.intake.members import Unreadable
from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.intake.uploads import Student
from hookschool.classroom.results import Mark, StudentResult, Work
from hookschool.course import Course
from hookschool.harness import claude_version
from hookschool.workspace.progress import fingerprint


def grade_student(
    student: Student, course: Course, marks_for: Callable[[Submission], dict[str, Mark]]
) -> Work:
    sender, upload = student.sender, student.latest(course)
    notes = []
    if (count := len(student.uploads)) > 1:
        notes.append(f"Of {count} files, the latest submission was taken: `{upload.label}`.")
    name = "" if sender.is_anonymous else sender.name
    versions = (__version__, claude_version())
    result = StudentResult(
        sender.id, name, "unreadable", upload.late, notes=notes, versions=versions
    )
    try:
        submission = upload.read(course)
    except Unreadable as problem:
        return Work(sender, replace(result, reason=str(problem)), order=upload.order)

    # Canvas squashes names into `lovelaceada`, so the student's own spelling reads better.
    if submission.name and sender.system != "Moodle" and not sender.is_anonymous:
        result = replace(result, name=submission.name)
    if submission.course_id not in ("", course.id):
        reason = f"It was made for the course `{submission.course_id[:60]}`, not `{course.id}`."
        result = replace(result, status="other_course", reason=reason)
        return Work(sender, result, order=upload.order)

    marks = marks_for(submission)
    errors = [f"`{id}`: {mark.error}" for id, mark in marks.items() if mark.status == "error"]
    result = replace(
        result,
        status="error" if errors else "graded",
        marks=marks,
        reason=" ".join(errors),
        notes=[*notes, *filter(None, [submission.note, _version_note(submission)])],
    )
    return Work(sender, result, _fingerprint(submission), upload.order, submission.created)


def _version_note(submission: Submission) -> str:
    if submission.course_version in ("", __version__):
        return ""
    return (
        f"It was made with course version {submission.course_version[:30]} and graded with "
        f"{__version__}, whose tasks and checks may differ."
    )


def _fingerprint(submission: Submission) -> str:
    answers = {id: fingerprint(files) for id, files in submission.answers.items()}
    described = sorted({**answers, **submission.refused}.items())
    return hashlib.sha256(repr(described).encode()).hexdigest()
