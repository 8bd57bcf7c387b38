"""Who is on a board and what is put to them. A change is stored before it is shown."""

import hashlib
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

from hookschool.board.host.store import Learner, Store, new_settings
from hookschool.board.message import MAX_NAME_LENGTH, BoardError, Update, is_number
from hookschool.course import BUILT_IN, Course, load_course

MAX_LEARNERS = 1000
# It is put to the room like a question, none of which has a space in its id.
SELF_CHECK = "self check"


def key_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Room:
    def __init__(self, store: Store, course: Course | None = None) -> None:
        """By default the course is that of last time, or else the built-in one."""
        self._store = store
        stored = store.settings()
        remembered = Path(stored.course_folder) if stored and stored.course_folder else None
        self.course = course or load_course(remembered)
        if stored and stored.course_id != self.course.id:
            raise BoardError(
                f"This board is for the course {stored.course_id}. For {self.course.id}, name "
                "another folder: `hookschool board DIR`."
            )
        folder = None if self.course.root == BUILT_IN else str(self.course.root)
        settings = stored or new_settings(self.course.id, folder)
        self.settings = replace(settings, course_folder=folder)
        self.entries = {entry.id: entry for entry in self.course.entries}
        self.questions = {q.id: q for lesson in self.course.lessons for q in lesson.questions}
        self._revealed = store.revealed()
        self.learners = {
            learner.key: replace(learner, update=learner.update and self._known(learner.update))
            for learner in store.learners()
        }

    @property
    def shows_self_check(self) -> bool:
        return self.settings.question == SELF_CHECK

    def listen_on(self, port: int) -> None:
        settings = replace(self.settings, port=port)
        self._store.save_settings(settings)
        self.settings = settings

    def ask(self, question: str | None, is_revealed: bool) -> None:
        """A question that was revealed once stays so."""
        if question and is_revealed:
            self._store.save_revealed(question)
            self._revealed.add(question)
        is_revealed = question in self._revealed
        settings = replace(self.settings, question=question, is_revealed=is_revealed)
        self._store.save_settings(settings)
        self.settings = settings

    def admit(self, key: str, name: str) -> Learner:
        """Someone who is here already only changes their name."""
        taken = {each.name.casefold() for each in self.learners.values() if each.key != key}
        numbered = (f"{name[: MAX_NAME_LENGTH - 7]} ({number})" for number in count(2))
        if name.casefold() in taken:
            name = next(each for each in numbered if each.casefold() not in taken)
        learner = self.learners.get(key) or Learner(key, name, time.time())
        return self._keep(replace(learner, name=name))

    def hear(self, key: str, update: Update, their_now: float) -> None:
        """A time is put on our clock once, so a clock that is wrong or gets set does no harm."""
        learner = self.learners[key]
        before = learner.update or Update({}, {})

        def ours(theirs: float | None) -> float | None:
            return None if theirs is None else time.time() - max(0.0, their_now - theirs)

        if update.stuck_since != before.stuck_since:
            learner = replace(learner, stuck_since=ours(update.stuck_since))
        if update.active_at != before.active_at:
            learner = replace(learner, active_at=ours(update.active_at))
        # A vote that comes after the answer is no prediction.
        votes = {id: n for id, n in update.votes.items() if id not in self._revealed}
        votes |= {id: n for id, n in before.votes.items() if id in self._revealed}
        self._keep(replace(learner, update=self._known(replace(update, votes=votes))))

    def remove(self, key: str) -> None:
        if key in self.learners:
            self._store.delete(key)
            del self.learners[key]

    def _keep(self, learner: Learner) -> Learner:
        if learner != self.learners.get(learner.key):
            self._store.save(learner)
            self.learners[learner.key] = learner
        return learner

    def _known(self, update: Update) -> Update:
        """Without what our course lacks, so that a name is the only text that a learner writes."""
        ids = {*self.entries, *(family.id for family in self.course.families)}
        votes = {
            id: choice
            for id, choice in update.votes.items()
            if id in self.questions and is_number(choice, len(self.questions[id].options))
        }
        exercises = {id: tally for id, tally in update.exercises.items() if id in ids}
        current = update.current if update.current is None or update.current in ids else ""
        self_check = {
            form: tuple(idea.id for idea in self.course.ideas if idea.id in right)
            for form, right in update.self_check.items()
        }
        return replace(
            update, exercises=exercises, votes=votes, current=current, self_check=self_check
        )
