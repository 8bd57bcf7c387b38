"""Who handed a file in, as far as its name says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

System = Literal["Canvas", "Moodle"]

# Moodle gives the team of those who are in no group no number.
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(_.*)?")
# Canvas keeps Ruby's word characters, which include the combining marks that `\w` lacks.
_CANVAS = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff]*?)(?P<late>_LATE)?_(?P<id>\d+)"
    r"_(?:(?P<order>\d+)_.+|(text|link)\.html)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<order>\d+)_)?.+")
_A_DATE = re.compile(r"_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(\D|$)")
_A_COPY = re.compile(r"(.+?)(?: ?\((\d{1,2})\)|(?: -)? copy(?: \(?(\d{1,2})\)?)?)", re.IGNORECASE)

# Everybody's file has these names, so `submission (1).zip` is as likely somebody else's.
_DEFAULT_NAMES = ("submission", "hookschool-work", "archive")


@dataclass(frozen=True)
class Sender:
    """A student or a group."""

    id: str  # no two in a download share one
    name: str = ""
    system: System | None = None
    number: str = ""  # the LMS's own, which a Moodle group may share with a participant

    @property
    def is_anonymous(self) -> bool:
        return (self.system, self.name) == ("Canvas", "anon")


def lms_name(file_name: str) -> re.Match[str] | None:
    """The parts of a name that Canvas or Moodle made."""
    canvas = _CANVAS.fullmatch(file_name)
    if canvas and _A_DATE.match(file_name, canvas.start("id") - 1) and file_name.count("_") <= 3:
        canvas = None
    return MOODLE.fullmatch(file_name) or _ANONYMOUS.fullmatch(file_name) or canvas


def copy_of(stem: str) -> tuple[str, int]:
    """`Ada (2)` is copy 2 of `Ada`, and `Ada` is copy 0."""
    found = _A_COPY.fullmatch(stem)
    return (found[1], int(found[2] or found[3] or 1)) if found else (stem, 0)


def are_one_student(original: str, names: Mapping[str, str]) -> bool:
    """Whether copies of a file name are one person's. `names` has the name given inside each."""
    given = {name.casefold() for name in names.values()}
    if len(given - {""}) > 1:
        return False
    return "" not in given or (original in names and original.lower() not in _DEFAULT_NAMES)
