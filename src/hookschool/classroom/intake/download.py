"""Sort a folder, or a Canvas or Moodle download, into students and what each handed in."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from hookschool.classroom.intake.members import (
    ClassroomError,
    Member,
    Unreadable,
    in_folder,
    in_zip,
    inside,
    of_file,
)
from hookschool.classroom.intake.sender import (
    MOODLE,
    Known,
    Sender,
    are_one_student,
    copy_of,
    lms_name,
)
from hookschool.classroom.intake.submission import MANIFEST
from hookschool.classroom.intake.uploads import Student, Upload
from hookschool.course import START_PAGE, Course
from hookschool.workspace.folder import MARKER


@contextmanager
def students_in(
    source: Path, course: Course, leave_out: Collection[Path] = (), known: Known | None = None
) -> Iterator[list[Student]]:
    """Their files can be read while the block runs."""
    with ExitStack() as stack:
        if source.is_dir():
            root = source.resolve()
            ours = {path.resolve() for path in leave_out} - {root}
            members = [
                member
                for member in in_folder(source)
                if not any((root / member.name).is_relative_to(path) for path in ours)
            ]
            lone = members[0].name if len(members) == 1 and not lms_name(members[0].name) else ""
            if lone and _is_a_download(source / lone):
                members = in_zip(stack.enter_context(zipfile.ZipFile(source / lone)))
        elif zipfile.is_zipfile(source):
            members = in_zip(stack.enter_context(zipfile.ZipFile(source)))
        else:
            what = "is not a folder or a whole zip" if source.exists() else "does not exist"
            raise ClassroomError(f"{source} {what}.")
        if _is_one_students_work(members, course):
            upload = Upload(source.name, members, is_folder=True)
            if not source.is_dir():
                upload = Upload(source.name, [of_file(source.resolve(), source.name)], False)
            yield [Student(Sender(source.resolve().stem), [upload])]
        else:
            yield _sorted_out(_unwrapped(members, course), course, known)


def _is_a_download(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return any(lms_name(member.parts[0]) for member in in_zip(archive))
    return False


def _is_one_students_work(members: Sequence[Member], course: Course) -> bool:
    folders = {name for entry in course.entries for name in (entry.id, entry.lesson_id)}
    tops = {member.parts[0] for member in members}
    is_marked = any(member.name in (MANIFEST, MARKER) for member in members)
    return is_marked or (bool(tops & folders) and tops <= folders | {START_PAGE})


def _unwrapped(members: list[Member], course: Course) -> list[Member]:
    """Without a folder that only holds the download."""
    tops = {member.parts[0] for member in members}
    if len(tops) != 1 or lms_name(min(tops)):
        return members
    within = inside(members, f"{min(tops)}/")
    children = {member.parts[0] for member in within}
    holds_several = len(children) > 1 and not _is_one_students_work(within, course)
    return _unwrapped(within, course) if holds_several or any(map(lms_name, children)) else members


def _sorted_out(members: Sequence[Member], course: Course, known: Known | None) -> list[Student]:
    by_top = defaultdict(list)
    for member in members:
        if not member.name.startswith(".") or member.name.startswith("../"):
            by_top[member.parts[0]].append(member)
    matches = {top: lms_name(top, known) for top in by_top}
    names_of = defaultdict(set)
    for match in filter(None, matches.values()):
        names_of[match["id"]].add(match["name"])

    students: dict[str, Student] = {}
    for top, own in sorted(by_top.items()):
        found = matches[top]
        is_folder = any(member.name != top for member in own)
        upload = Upload(top, inside(own, f"{top}/") if is_folder else own, is_folder)
        if found and found.re is MOODLE:
            name, number = found["name"], found["id"] or ""
            unique = number if len(names_of[number]) == 1 else f"{name} {number}".strip()
            sender, uploads = Sender(unique, name, "Moodle", number), _split(upload)
        elif found and len(names_of[found["id"]]) == 1:  # or the number is not anyone's id
            sender = Sender(found["id"], found["name"], "Canvas", found["id"])
            uploads = [replace(upload, order=int(found["order"] or 0), late=bool(found["late"]))]
        else:
            sender, uploads = Sender(upload.stem), _split(upload)
        students.setdefault(sender.id, Student(sender)).uploads += uploads
    return _with_copies_joined(list(students.values()), course)


def _split(upload: Upload) -> list[Upload]:
    """A folder of loose files holds several uploads. One with folders in it is the work itself."""
    if not upload.is_folder or any("/" in member.name for member in upload.members):
        return [upload]
    return [Upload(member.name, [member], is_folder=False) for member in upload.members]


def _with_copies_joined(students: Sequence[Student], course: Course) -> list[Student]:
    """A browser saves a second `Ada.zip` as `Ada (1).zip`."""
    by_original = defaultdict(list)
    for student in students:
        if not student.sender.system:
            by_original[copy_of(student.id)[0]].append(student)
    joined = [student for student in students if student.sender.system]
    for original, copies in by_original.items():
        names = ((each.id, _name_given(each, course)) for each in copies)
        is_free = all(student.id != original for student in joined)
        if len(copies) > 1 and is_free and are_one_student(original, dict(names)):
            uploads = [upload for each in copies for upload in each.uploads]
            joined.append(Student(Sender(original), uploads))
        else:
            joined += copies
    return joined


def _name_given(student: Student, course: Course) -> str:
    with suppress(Unreadable):
        return student.latest(course).read(course).name
    return ""
