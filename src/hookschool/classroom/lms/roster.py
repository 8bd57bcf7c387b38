"""Who is in the class, by the instructor's own export, and whose a sender's work is."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.intake.sender import Sender, System, copy_of
from hookschool.classroom.lms.table import Table, plain

_LATIN = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})\b")


@dataclass(frozen=True)
class Seat:
    id: str
    name: str
    line: int  # among the table's lines
    late: bool = False
    aliases: frozenset[str] = frozenset()  # keys of its name, login, email address and other ids
    groups: frozenset[str] = frozenset()
    blind_name: str = ""  # what Moodle calls everybody in blind marking
    logins: frozenset[str] = frozenset()  # keys of what comes before the `@` in its addresses

    @property
    def is_the_test_student(self) -> bool:
        """Canvas adds it to the gradebook once a teacher has used Student View."""
        return name_key(self.name) == "student test"

    def goes_by(self, student_id: str) -> bool:
        """True too if the roster gives no login to compare it with."""
        if not self.logins:
            return True
        return plain(student_id) == self.id or name_key(student_id) in self.aliases | self.logins

    def could_be_called(self, name: str) -> bool:
        """Moodle up to 4.0 puts `Group-` before a member's name."""
        given, own = set(_words(name)), set(_words(self.name))
        if not own:
            return not self.groups or _squashed(name) == _squashed(self.blind_name)
        if _squashed(name).endswith((_squashed(self.name), _squashed(self.blind_name))):
            return True
        return own <= given or (len(given) > 1 and given <= own)

    def could_be_in(self, squashed_name: str) -> bool:
        """Whether Canvas's `lovelaceada` has any part of this name."""
        return any(word in _squashed(squashed_name) for word in _words(self.name))


class Roster:
    def __init__(self, system: System, table: Table, seats: Sequence[Seat]) -> None:
        self.system, self.table, self.seats = system, table, seats
        self._by_id = {seat.id: seat for seat in seats}
        self._groups: dict[str, list[Seat]] = {}
        for seat in seats:
            for group in seat.groups:
                self._groups.setdefault(group, []).append(seat)

    @property
    def has_groups(self) -> bool:
        return bool(self._groups)

    @property
    def shows_lateness(self) -> bool:
        """Moodle says it in words, and only the English ones are known."""
        columns = (self.table.column_of(title) for title in ("identifier", "status"))
        return self.system == "Moodle" and None not in columns

    def insist_on_same_system(self, senders: Iterable[Sender]) -> None:
        if other := {sender.system for sender in senders} - {None, self.system}:
            raise ClassroomError(
                f"The roster is from {self.system}, and the download from {other.pop()}."
            )

    def knows(self, sender: Sender) -> int:
        """Not at all (0), by its id (1), or by its id and its own or its group's name (2)."""
        if (seat := self._by_id.get(sender.id)) is None:
            return 0
        letters = sorted(_squashed(sender.name))
        return 2 if any(sorted(_squashed(n)) == letters for n in (seat.name, *seat.groups)) else 1

    def seats_of(self, sender: Sender) -> list[Seat]:
        """Everybody whose work this is."""
        own = self.own_seat(sender)
        if not own:
            return [] if sender.system == "Canvas" else self._members(sender)
        if self.system == "Canvas" and own.groups:  # it gives one member's files for the group
            return [seat for group in own.groups for seat in self._groups[group]]
        return [own]

    def may_be_an_unknown_group(self, sender: Sender) -> bool:
        """Canvas files a group's work under its name and one member's id."""
        seats = self.seats_of(sender)
        return (
            sender.system == "Canvas" and len(seats) == 1 and not seats[0].could_be_in(sender.name)
        )

    def is_sure_of(self, sender: Sender) -> bool:
        return bool(self.seats_of(sender)) and not self.may_be_an_unknown_group(sender)

    def own_seat(self, sender: Sender) -> Seat | None:
        """By the LMS's id. A file from elsewhere needs the name, login or id of one student."""
        if sender.system not in (None, self.system) or sender.is_anonymous:
            return None
        seat = self._by_id.get(sender.number or sender.id)
        if sender.system == "Moodle":
            # A team's folder has the group's number, which may be some participant's as well.
            is_theirs = seat and not self._members(sender) and seat.could_be_called(sender.name)
            return seat if is_theirs else None
        if seat or sender.system:
            return seat
        key = name_key(copy_of(sender.id)[0])
        fitting = [seat for seat in self.seats if key in seat.aliases]
        return fitting[0] if len(fitting) == 1 else None

    def _members(self, sender: Sender) -> list[Seat]:
        """Of the group that it is named after. Moodle drops punctuation from a folder's name."""
        name = sender.name if sender.system else copy_of(sender.id)[0]
        for key in (plain, lambda text: " ".join(_words(text)), _squashed):
            fitting = [group for group in self._groups if key(group) == key(name) != ""]
            if len(fitting) == 1:
                return self._groups[fitting[0]]
        return []


def name_key(text: str) -> str:
    """`Lovelace, Ada` and `ada_lovelace` are one name."""
    return " ".join(sorted(_words(text)))


def alphabetical(name: str) -> str:
    """Émile sorts among the Es, and Łukasz, whose stroke is no accent to Unicode, among the Ls."""

    def bare(letter: str) -> str:
        latin = _LATIN.match(unicodedata.name(letter, ""))
        return latin[1].lower() if latin else letter

    return " ".join("".join(map(bare, word)) for word in _words(name))


def _words(text: str) -> list[str]:
    """Without apostrophes, which file names lose, or the accents that Latin letters may."""
    bare = re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def _squashed(text: str) -> str:
    return "".join(_words(text))
