"""Grade the uploads of one student or group that may count."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from hookschool import __version__
from hookschool.classroom.intake.members import Unreadable
from hookschool.classroom.intake.sender import Sender
from hookschool.classroom.intake.submission import Submission
from hookschool.classroom.intake.uploads import Student, Upload
from hookschool.classroom.lms.roster import Roster
from hookschool.classroom.marking.likeness import long_texts
from hookschool.classroom.results import Mark, ResultStatus, StudentResult, Work
from hookschool.course import Course, Homework
from hookschool.harness import claude_version
from hookschool.workspace.progress import fingerprint

# The marks of its exercises, and the names under which its written answers are now kept.
MarksFor = Callable[[Submission], tuple[dict[str, Mark], dict[str, str]]]


def grade_student(
    student: Student, course: Course, roster: Roster | None, marks_for: MarksFor
) -> list[Work]:
    """The latest upload and, if that is late homework, the last that was on time."""
    upload, notes = student.latest(course), []
    on_time = student.latest_on_time(course) if upload.late else None
    uploads = [upload, on_time] if on_time and isinstance(course, Homework) else [upload]
    if (count := len(student.uploads)) > len(uploads):
        notes.append(f"Of {count} files, the latest submission was taken: `{upload.label}`.")
    works = [_grade_upload(student.sender, each, course, marks_for, notes) for each in uploads]
    if isinstance(course, Homework):
        works = [_with_late_mark(work, roster) for work in works]
    if len(works) > 1 and works[1].result.status == "error":
        warning = f"The on-time upload may be better, and has no score. {works[1].result.reason}"
        warnings = [*works[0].result.warnings, warning]
        works[0] = replace(works[0], result=replace(works[0].result, warnings=warnings))
    return works


def _with_late_mark(work: Work, roster: Roster | None) -> Work:
    """Moodle's worksheet marks only the latest upload, so the mark is kept with that upload."""
    seats = roster.seats_of(work.sender) if roster and roster.system == "Moodle" else []
    late = work.result.late or any(seat.late for seat in seats)
    is_marked = bool(seats) or work.sender.system == "Canvas"
    return replace(work, result=replace(work.result, late=late), on_time=is_marked and not late)


def _grade_upload(
    sender: Sender, upload: Upload, course: Course, marks_for: MarksFor, notes: list[str]
) -> Work:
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
    result = replace(result, warnings=list(filter(None, [submission.about_its_handout()])))
    if reason := submission.other_assignment():
        status: ResultStatus = "error" if submission.lacks_its_secret else "other_assignment"
        result = replace(result, status=status, reason=reason)
        return Work(sender, result, order=upload.order)
    if submission.course_id not in ("", course.id):
        reason = f"It was made for the course `{submission.course_id[:60]}`, not `{course.id}`."
        result = replace(result, status="other_course", reason=reason)
        return Work(sender, result, order=upload.order)

    marks, texts = marks_for(submission)
    errors = [f"`{id}`: {mark.error}" for id, mark in marks.items() if mark.status == "error"]
    result = replace(
        result,
        status="error" if errors else "graded",
        marks=marks,
        texts=texts,
        long_texts=long_texts({task: submission.text_for(task) for task in texts}),
        reason=" ".join(errors),
        notes=[*notes, *filter(None, [submission.note, _version_note(submission)])],
        warnings=[
            *result.warnings,
            *(f"`{id}`: {m.hidden_error}" for id, m in marks.items() if m.hidden_error),
        ],
        student_id=submission.made_for.student if submission.made_for else "",
    )
    return Work(sender, result, upload_fingerprint(submission), upload.order, submission.created)


def _version_note(submission: Submission) -> str:
    if submission.course_version in ("", __version__):
        return ""
    return (
        f"It was made with course version {submission.course_version[:30]} and graded with "
        f"{__version__}, whose tasks and checks may differ."
    )


def upload_fingerprint(submission: Submission) -> str:
    answers = {id: fingerprint(files) for id, files in submission.answers.items()}
    described = sorted({**answers, **submission.refused}.items())
    return hashlib.sha256(repr(described).encode()).hexdigest()
