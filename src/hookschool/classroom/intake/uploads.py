"""The files that one sender handed in, and which of them to grade."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from hookschool.classroom.intake.members import MAX_ZIP_BYTES, Member, Unreadable, unpack
from hookschool.classroom.intake.sender import Sender, copy_of
from hookschool.classroom.intake.submission import MANIFEST, Submission, read_submission
from hookschool.course import Course

_NEVER_A_SUBMISSION = (".pdf", ".docx", ".odt", ".pptx", ".xlsx", ".html", ".png", ".jpg", ".ipynb")
_OUR_NAME = re.compile(r"(?<!assign)submission|hookschool", re.IGNORECASE)
_TOO_SHORT_TO_TELL = 100  # bytes


@dataclass(frozen=True)
class Upload:
    """One file, or the files of one folder."""

    label: str
    members: Sequence[Member]
    is_folder: bool
    order: int = 0  # Canvas's attachment id, which grows with time
    late: bool = False

    @property
    def stem(self) -> str:
        return self.label if self.is_folder else PurePosixPath(self.label).stem

    def read(self, course: Course) -> Submission:
        return read_submission(self.members if self.is_folder else unpack(self.members[0]), course)


@dataclass
class Student:
    sender: Sender
    uploads: list[Upload] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.sender.id

    def latest(self, course: Course) -> Upload:
        """A report or screenshots handed in beside the zip are not a later submission."""
        likely = [u for u in self.uploads if not u.label.lower().endswith(_NEVER_A_SUBMISSION)]
        if len(likely) > 1:
            likely = [u for u in likely if _could_be_work(u, course)] or likely
        return _newest(likely, course) if len(likely) > 1 else (likely or self.uploads)[0]

    def latest_on_time(self, course: Course) -> Upload | None:
        on_time = [upload for upload in self.uploads if not upload.late]
        return Student(self.sender, on_time).latest(course) if on_time else None


def _could_be_work(upload: Upload, course: Course) -> bool:
    try:
        submission = upload.read(course)
    except Unreadable:
        return _could_be_damaged_work(upload, course)
    # Screenshots too may lie in folders that are named after the exercises.
    return bool(submission.course_id or submission.refused) or any(
        name in entry.starter or name.startswith(".claude/")
        for entry in course.entries
        for name in submission.answers.get(entry.id, {})
    )


def _could_be_damaged_work(upload: Upload, course: Course) -> bool:
    """A zip spells out the names of its files, even if it is cut off."""
    if upload.is_folder:
        names = "\n".join(member.name for member in upload.members).encode()
    elif upload.members[0].size > MAX_ZIP_BYTES:
        return _OUR_NAME.search(upload.label) is not None
    elif upload.members[0].size < _TOO_SHORT_TO_TELL:
        return upload.label.lower().endswith(".zip")
    else:
        try:
            names = upload.members[0].read()
        except Unreadable:
            return upload.label.lower().endswith(".zip")
    signs = [MANIFEST, "submission.zip", ".claude", *(entry.folder for entry in course.entries)]
    return any(sign.encode() in names for sign in signs)


def _newest(uploads: Sequence[Upload], course: Course) -> Upload:
    """`submit`'s own dates count only if all have one, or a damaged zip would always be oldest."""
    created = [""] * len(uploads)
    with suppress(Unreadable):
        dates = ["" if upload.order else upload.read(course).created for upload in uploads]
        created = dates if all(dates) else created

    def age(at: int) -> tuple[int, str, int, str, str]:
        upload = uploads[at]
        modified = max(member.modified for member in upload.members)
        return upload.order, created[at], copy_of(upload.stem)[1], modified, upload.label

    return uploads[max(range(len(uploads)), key=age)]
