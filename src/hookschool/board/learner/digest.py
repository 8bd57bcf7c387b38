"""Boil a workspace's journal down to an update.

No text is copied from the journal: ids come from the course, kinds from a list, and the rest is
numbers.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from hookschool.board.message import (
    BREAK,
    MISTAKES_KEPT,
    Mistake,
    Status,
    Tally,
    Update,
    is_mistake,
    is_number,
)
from hookschool.course import Course, Entry, Variant
from hookschool.workspace import journal
from hookschool.workspace.folder import Workspace
from hookschool.workspace.progress import standing_of

Event = dict[str, Any]


@dataclass
class _Effort:
    """What the journal says of one exercise."""

    last_status: str = ""
    attempts: int = 0
    hints: int = 0
    mistake: Mistake | None = None
    mistakes: list[Mistake] = field(default_factory=list)


@dataclass
class _History:
    efforts: dict[str, _Effort] = field(default_factory=dict)  # the latest worked on comes last
    stuck_since: float | None = None
    active_at: float | None = None

    @property
    def current(self) -> str | None:
        return next(reversed(self.efforts), None)

    def add(self, name: str, event: Event) -> None:
        time = datetime.fromisoformat(event["time"]).timestamp()
        if event["kind"] == "hint" and is_number(event["number"], up_to=99):
            effort = self._turn_to(name, time)
            effort.hints = max(effort.hints, event["number"])
        elif event["kind"] == "reset":
            effort = self._turn_to(name, time)
            effort.last_status, effort.mistake, self.stuck_since = "", None, None
        elif event["kind"] == "check" and self._is_work(name, event):
            effort = self._turn_to(name, time)
            effort.last_status = event["status"]
            effort.attempts += event["status"] != "error"
            causes = [*event["mistakes"], event.get("missed")]
            effort.mistake = next(filter(is_mistake, causes), None)
            if effort.mistake and effort.mistake not in effort.mistakes:
                effort.mistakes.append(effort.mistake)
            self.stuck_since = None if event["status"] == "passed" else self.stuck_since or time

    def _is_work(self, name: str, check: Event) -> bool:
        """Run All also checks what is untouched, done or put aside."""
        if check["status"] not in ("passed", "failed", "error"):
            return False
        if name not in self.efforts or self.efforts[name].last_status != check["status"]:
            return True
        return check["status"] != "passed" and (name == self.current or not check.get("unchanged"))

    def _turn_to(self, name: str, time: float) -> _Effort:
        if name != self.current or abs(time - (self.active_at or time)) > BREAK:
            self.stuck_since = None
        self.active_at = time
        self.efforts[name] = self.efforts.pop(name, _Effort())
        return self.efforts[name]


def digest(workspace: Workspace) -> Update:
    course, events = workspace.course, journal.read(workspace)
    entries = {entry.id: entry for entry in (*course.entries, *course.practice)}
    history = _History()
    for event in events:
        with suppress(ValueError, LookupError, TypeError):  # a line that was edited by hand
            history.add(entries[event["exercise"]].id, event)

    efforts = {e.id: _Effort() for e in course.entries if e.id not in history.efforts}
    efforts |= history.efforts
    tallies = {entries[id]: _tally(workspace, entries[id], each) for id, each in efforts.items()}
    # Of a family's variants, the one that was worked on last is what remains.
    exercises = {_id(e): tally for e, tally in tallies.items() if tally != Tally("not_started")}
    votes = _first_votes(course, events)

    last = entries[history.current] if history.current else None
    if last and "passed" not in (tallies[last].status, history.efforts[last.id].last_status):
        mistake = history.efforts[last.id].mistake
        return Update(exercises, votes, _id(last), mistake, history.stuck_since, history.active_at)
    to_do = [e for e in _in_turn(course, last) if tallies[e].status != "passed"]
    return Update(exercises, votes, _id(to_do[0]) if to_do else None, active_at=history.active_at)


def _id(entry: Entry) -> str:
    return entry.source.id if isinstance(entry, Variant) else entry.id


def _tally(workspace: Workspace, entry: Entry, effort: _Effort) -> Tally:
    status: Status = standing_of(workspace, entry)
    if effort.last_status == "error" and status != "passed":
        status = "error"
    return Tally(status, effort.attempts, effort.hints, tuple(effort.mistakes[-MISTAKES_KEPT:]))


def _in_turn(course: Course, last: Entry | None) -> list[Entry]:
    """From the one after `last` round to it, with the optional ones at the end."""
    after = course.entries.index(last) + 1 if last in course.entries else 0
    entries = (*course.entries[after:], *course.entries[:after])
    return sorted(entries, key=lambda entry: entry in course.optional)


def _first_votes(course: Course, events: list[Event]) -> dict[str, int]:
    """A notebook says at once whether a choice is right, so only the first is a prediction."""
    questions = {each.id: each for lesson in course.lessons for each in lesson.questions}
    votes: dict[str, int] = {}
    for event in (event for event in events if event.get("kind") == "vote"):
        with suppress(LookupError, TypeError):
            question = questions[event["question"]]
            if is_number(event["choice"], up_to=len(question.options)):
                votes.setdefault(question.id, event["choice"])
    return votes
