"""What the pages say about a room, worked out from its learners' updates."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from hookschool.board.host.gains import Gains
from hookschool.board.host.room import Room
from hookschool.board.host.store import Learner
from hookschool.board.message import BREAK, Mistake, Tally, Update
from hookschool.course import CourseError, Lesson
from hookschool.course.questions import Question

# Being stuck for so many seconds, or so many attempts, calls for help.
HELP_AFTER = 5 * 60
HELP_AFTER_ATTEMPTS = 3

# In the order in which the host sees them.
State = Literal["needs help", "stuck", "working", "quiet", "finished"]


class Row(NamedTuple):
    key: str
    name: str
    state: State
    exercise: str | None  # empty if the board's course lacks it
    lesson: int | None
    tally: Tally
    mistake: str
    stuck_for: float | None
    idle_for: float
    passed: int


class Progress(NamedTuple):
    """The room on one exercise, or on one family's variants."""

    id: str
    is_optional: bool
    passed: int
    stuck: int
    tallies: list[Tally]


class Poll(NamedTuple):
    question: Question
    lesson: Lesson
    counts: list[int]


@dataclass(frozen=True)
class View:
    room: Room
    now: float

    @cached_property
    def updates(self) -> list[Update]:
        return [each.update for each in self.room.learners.values() if each.update]

    @cached_property
    def rows(self) -> list[Row]:
        def urgency(row: Row) -> tuple[int, float, int, str]:
            place = get_args(State).index(row.state)
            return place, -(row.stuck_for or 0), row.passed, row.name.casefold()

        return sorted(map(self._row, self.room.learners.values()), key=urgency)

    @cached_property
    def states(self) -> Counter[State]:
        return Counter(row.state for row in self.rows)

    @cached_property
    def steps(self) -> dict[str, Progress]:
        stuck = Counter(row.exercise for row in self.rows if row.stuck_for is not None)
        course, steps = self.room.course, {}
        optional = {entry.id for entry in course.optional}
        for id in (*self.room.entries, *(family.id for family in course.families)):
            tallies = [update.exercises[id] for update in self.updates if id in update.exercises]
            passed = sum(tally.status == "passed" for tally in tallies)
            steps[id] = Progress(id, id in optional, passed, stuck[id], tallies)
        return steps

    @cached_property
    def people_in(self) -> Counter[int]:
        """By the lesson's number."""
        return Counter(row.lesson for row in self.rows if row.lesson is not None)

    @cached_property
    def busiest_lesson(self) -> Lesson | None:
        """Where most people are. Those who are quiet count only if everyone is."""
        active = Counter(row.lesson for row in self.rows if row.state != "quiet")
        lessons = [each for each in self.room.course.lessons if self.people_in[each.number]]
        return max(
            lessons, key=lambda e: (active[e.number], self.people_in[e.number]), default=None
        )

    @cached_property
    def mistakes_now(self) -> list[tuple[str, int]]:
        made = Counter(row.mistake for row in self.rows if row.mistake)
        return sorted(made.items(), key=lambda pair: (-pair[1], pair[0]))

    def mistakes_ever(self, step: Progress) -> list[tuple[str, int]]:
        """Each with the number of people who made it."""
        made = Counter(mistake for tally in step.tallies for mistake in tally.mistakes)
        return [(self._words(step.id, mistake), people) for mistake, people in made.most_common()]

    @cached_property
    def polls(self) -> dict[str, Poll]:
        votes = Counter(vote for update in self.updates for vote in update.votes.items())
        return {
            q.id: Poll(q, lesson, [votes[q.id, n] for n in range(1, len(q.options) + 1)])
            for lesson in self.room.course.lessons
            for q in lesson.questions
        }

    @cached_property
    def gains(self) -> Gains:
        return Gains(self.room.course, self.updates)

    @property
    def poll(self) -> Poll | None:
        """The one that is put to the room."""
        return self.polls.get(self.room.settings.question or "")

    def _row(self, learner: Learner) -> Row:
        update = learner.update or Update({}, {}, current="")
        tally = update.exercises.get(update.current or "", Tally("not_started"))
        idle_for = max(0.0, self.now - max(learner.active_at or 0, learner.joined_at))
        stuck_for, mistake = None, ""
        state: State = "quiet" if idle_for > BREAK else "working"
        if update.current is None:
            state = "finished"
        elif learner.stuck_since is not None and self.now - (learner.active_at or 0) <= BREAK:
            stuck_for = max(0.0, self.now - learner.stuck_since)
            is_long = stuck_for >= HELP_AFTER or tally.attempts >= HELP_AFTER_ATTEMPTS
            state = "needs help" if is_long or tally.status == "error" else "stuck"
            if tally.status == "error":
                mistake = "the check could not run"
            elif update.mistake:
                mistake = self._words(update.current, update.mistake)
        passed = sum(
            each.status == "passed" and id in self.room.entries
            for id, each in update.exercises.items()
        )
        lesson = self._lesson_numbers.get(update.current or "")
        who = learner.key, learner.name, state
        return Row(*who, update.current, lesson, tally, mistake, stuck_for, idle_for, passed)

    @cached_property
    def _lesson_numbers(self) -> dict[str, int]:
        return {e.id: lesson.number for lesson in self.room.course.lessons for e in lesson.entries}

    def _words(self, exercise: str, mistake: Mistake) -> str:
        if isinstance(mistake, str):
            return mistake
        with suppress(LookupError, CourseError):  # a variant's criteria are its own
            return f"missed “{self.room.entries[exercise].exercise.criteria[mistake - 1].text}”"
        return f"missed criterion {mistake} of {exercise or 'another exercise'}"
