"""Who handed a file in, as far as its name says."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

System = Literal["Canvas", "Moodle"]

# Moodle gives the team of those who are in no group no number.
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(_.*)?")
# Canvas keeps Ruby's word characters, which include the combining marks that `\w` lacks.
_CANVAS_NAME = r"(?P<name>[\w\x80-\U0010ffff]{%s}?)"
_AFTER_THE_NAME = r"(?P<late>_LATE)?_(?P<id>\d+)_(?:(?P<order>\d+)_.+|(text|link)\.html)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?:(?P<order>\d+)_)?.+")
_LONGEST_NAME = 255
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


# How well the roster knows a sender: not at all (0), by id (1), or by id and name (2).
Known = Callable[[Sender], int]


def lms_name(file_name: str, known: Known | None = None) -> re.Match[str] | None:
    """The parts of a name that Canvas or Moodle made."""
    canvas = max(_canvas_readings(file_name), key=lambda r: _likelihood(r, known), default=None)
    if canvas and _A_DATE.match(file_name, canvas.start("id") - 1) and file_name.count("_") <= 3:
        canvas = None
    return MOODLE.fullmatch(file_name) or _ANONYMOUS.fullmatch(file_name) or canvas


def _canvas_readings(file_name: str) -> Iterator[re.Match[str]]:
    """A group's name may end in numbers, and a file's may start with them."""
    shortest = 0
    while found := re.fullmatch(_CANVAS_NAME % f"{shortest}," + _AFTER_THE_NAME, file_name):
        yield found
        shortest = found.start("id")
        if not re.match(r"\d+_(LATE_)?\d", file_name[shortest:]) or shortest > _LONGEST_NAME:
            return


def _likelihood(reading: re.Match[str], known: Known | None) -> tuple[int, bool, bool]:
    """In `team_1_101_5001_a.zip`, the 1 is too small to be a user's id."""
    id, order = reading["id"], reading["order"]
    sender = Sender(id, reading["name"], "Canvas", id)
    ends_like_a_group = not re.search(r"_\d{3}", reading["name"])
    is_in_order = not order or len(order) >= len(id)
    is_plausible = len(id) > 2 and is_in_order and ends_like_a_group
    return known(sender) if known else 0, bool(reading["late"]), is_plausible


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
