"""The room's before and after in the self-check, as totals."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from hookschool.board.message import Update
from hookschool.course import Course
from hookschool.course.self_check import FORMS

# The total of fewer people would tell of each of them.
FEWEST_PEOPLE = 3


class Gain(NamedTuple):
    """Right answers, in per cent. None while too few people have taken that form."""

    title: str
    before: int | None
    after: int | None


class Gains:
    """Once enough people have taken both forms, only they count, so that like meets like."""

    fewest = FEWEST_PEOPLE

    def __init__(self, course: Course, updates: Sequence[Update]) -> None:
        self._course = course
        results = [update.self_check for update in updates]
        paired = [each for each in results if all(form in each for form in FORMS)]
        self.took = {form: sum(form in each for each in results) for form in FORMS}
        self.paired = len(paired) if len(paired) >= FEWEST_PEOPLE else 0
        self._counted = paired if self.paired else results

    @property
    def overall(self) -> Gain:
        return self._of("All questions", [idea.id for idea in self._course.ideas])

    @property
    def by_lesson(self) -> list[Gain]:
        lessons = self._course.ideas_by_lesson
        return [self._of(f"{lesson.number}. {lesson.title}", ids) for lesson, ids in lessons]

    @property
    def by_idea(self) -> list[Gain]:
        return [self._of(idea.title, [idea.id]) for idea in self._course.ideas]

    def _of(self, title: str, ideas: Collection[str]) -> Gain:
        return Gain(title, self._per_cent("before", ideas), self._per_cent("after", ideas))

    def _per_cent(self, form: str, ideas: Collection[str]) -> int | None:
        goes = [each[form] for each in self._counted if form in each]
        if len(goes) < FEWEST_PEOPLE or not ideas:
            return None
        right = sum(idea in go for go in goes for idea in ideas)
        return round(100 * right / (len(goes) * len(ideas)))
