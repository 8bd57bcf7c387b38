"""Sort a folder, or a Canvas or Moodle download, into students and what each handed in."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from hookschool.classroom.intake.members import (
    ClassroomError,
    Member,
    Unreadable,
    in_folder,
    in_zip,
    inside,
    of_file,
    unpack,
)
from hookschool.classroom.intake.submission import MANIFEST, Submission, read_submission
from hookschool.course import START_PAGE, Course
from hookschool.workspace.folder import MARKER

System = Literal["Canvas", "Moodle"]

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?")
_CANVAS = re.compile(
    r"(?P<name>[^\W]*?)(?P<late>_LATE)?_(?P<id>\d+)_(?:(?P<order>\d+)_.+|(text|link)\.html)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<order>\d+)_)?.+")
_A_DATE = re.compile(r"_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(\D|$)")
_NEVER_A_SUBMISSION = (".pdf", ".docx", ".odt", ".pptx", ".xlsx", ".html", ".png", ".jpg", ".ipynb")


@dataclass(frozen=True)
class Upload:
    """One file, or the files of one folder."""

    label: str
    members: Sequence[Member]
    is_folder: bool
    order: int = 0  # Canvas's attachment id, which grows with time
    late: bool = False

    def read(self, course: Course) -> Submission:
        return read_submission(self.members if self.is_folder else unpack(self.members[0]), course)


@dataclass
class Student:
    id: str
    name: str = ""
    system: System | None = None
    uploads: list[Upload] = field(default_factory=list)

    def latest(self, course: Course) -> Upload:
        """A report handed in beside the zip is not a later submission."""
        likely = [u for u in self.uploads if not u.label.lower().endswith(_NEVER_A_SUBMISSION)]
        if len(likely) > 1:
            likely = [u for u in likely if _could_be_work(u, course)] or likely
        return _newest(likely, course) if len(likely) > 1 else (likely or self.uploads)[0]


def _could_be_work(upload: Upload, course: Course) -> bool:
    with suppress(Unreadable):
        return upload.label.lower().endswith(".zip") or upload.read(course) is not None
    return False


def _newest(uploads: Sequence[Upload], course: Course) -> Upload:
    """`submit`'s own dates count only if all have one, or a damaged zip would always be oldest."""
    dates = [max(member.modified for member in upload.members) for upload in uploads]
    with suppress(Unreadable):
        created = ["" if upload.order else upload.read(course).created for upload in uploads]
        dates = created if all(created) else dates
    dated = zip(uploads, dates, strict=True)
    return max(dated, key=lambda pair: (pair[0].order, pair[1], pair[0].label))[0]


@contextmanager
def students_in(
    source: Path, course: Course, leave_out: Collection[Path] = ()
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
            lone = members[0].name if len(members) == 1 and not _student_of(members[0].name) else ""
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
            yield [Student(source.resolve().stem, uploads=[upload])]
        else:
            yield _sorted_out(_unwrapped(members, course))


def _is_a_download(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return any(_student_of(member.parts[0]) for member in in_zip(archive))
    return False


def _is_one_students_work(members: Sequence[Member], course: Course) -> bool:
    folders = {name for entry in course.entries for name in (entry.id, entry.lesson_id)}
    tops = {member.parts[0] for member in members}
    is_marked = any(member.name in (MANIFEST, MARKER) for member in members)
    return is_marked or (bool(tops & folders) and tops <= folders | {START_PAGE})


def _unwrapped(members: list[Member], course: Course) -> list[Member]:
    """Without a folder that only holds the download."""
    tops = {member.parts[0] for member in members}
    if len(tops) != 1 or _student_of(min(tops)):
        return members
    within = inside(members, f"{min(tops)}/")
    children = {member.parts[0] for member in within}
    holds_several = len(children) > 1 and not _is_one_students_work(within, course)
    return (
        _unwrapped(within, course) if holds_several or any(map(_student_of, children)) else members
    )


def _student_of(top: str) -> re.Match[str] | None:
    canvas = _CANVAS.fullmatch(top)
    dated = canvas and _A_DATE.match(top, canvas.start("id") - 1) and top.count("_") <= 3
    return _MOODLE.fullmatch(top) or _ANONYMOUS.fullmatch(top) or (None if dated else canvas)


def _sorted_out(members: Sequence[Member]) -> list[Student]:
    by_top = defaultdict(list)
    for member in members:
        if not member.name.startswith(".") or member.name.startswith("../"):
            by_top[member.parts[0]].append(member)
    matches = {top: _student_of(top) for top in by_top}
    names_of = defaultdict(set)
    for match in filter(None, matches.values()):
        names_of[match["id"]].add(match["name"])

    students: dict[str, Student] = {}
    for top, own in sorted(by_top.items()):
        found = matches[top]
        is_folder = any(member.name != top for member in own)
        upload = Upload(top, inside(own, f"{top}/") if is_folder else own, is_folder)
        if found and found.re is _MOODLE:
            student, uploads = Student(found["id"], found["name"], "Moodle"), _split(upload)
        elif found and len(names_of[found["id"]]) == 1:  # or the number is not anyone's id
            student = Student(found["id"], found["name"], "Canvas")
            uploads = [replace(upload, order=int(found["order"] or 0), late=bool(found["late"]))]
        else:
            student = Student(top if is_folder else PurePosixPath(top).stem)
            uploads = _split(upload)
        students.setdefault(student.id, student).uploads += uploads
    return list(students.values())


def _split(upload: Upload) -> list[Upload]:
    """A folder of loose files holds several uploads. One with folders in it is the work itself."""
    if not upload.is_folder or any("/" in member.name for member in upload.members):
        return [upload]
    return [Upload(member.name, [member], is_folder=False) for member in upload.members]
