"""A course's parts, lessons and exercises, in order."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.entry import Entry
from hookschool.course.errors import fault_at
from hookschool.course.families import PRACTICE, FamilyEntry, Variant
from hookschool.course.questions import QUESTIONS, Question
from hookschool.course.self_check import SELF_CHECK_PAGE, Idea, read_ideas
from hookschool.errors import ExplainedError
from hookschool.harness import refuse_unfit_paths, walk
from hookschool.manifests import suggestion

START_PAGE = "start.ipynb"
LESSON_MANIFEST = "lesson.toml"
FIGURE_SOURCE = "figure.toml"
PRACTICE_PAGE = f"{PRACTICE}/{PRACTICE}.ipynb"
_GENERIC_START_PAGE = Path(__file__).with_name(START_PAGE)


class UnknownName(ExplainedError):
    """No lesson or exercise has this name. The message suggests one."""


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    summary: str
    minutes: int  # without the optional exercises
    entries: tuple[Entry, ...]
    path: Path
    questions: tuple[Question, ...] = ()
    optional: tuple[Entry, ...] = ()  # those of its entries that a learner may skip
    optional_minutes: int = 0

    @property
    def timing(self) -> str:
        if not self.optional_minutes:
            return f"{self.minutes} minutes"
        extra = "exercise" if len(self.optional) == 1 else "exercises"
        return f"{self.minutes} minutes, and {self.optional_minutes} more for the optional {extra}"

    @property
    def number(self) -> int:
        return int(self.id.partition("_")[0])

    @property
    def notebook(self) -> str:
        """Where its notebook lies in a workspace."""
        return f"{self.id}/{self.id}.ipynb"


@dataclass(frozen=True)
class Part:
    title: str
    lessons: tuple[Lesson, ...]


@dataclass(frozen=True)
class Course:
    id: str
    title: str
    root: Path
    parts: tuple[Part, ...]
    families: tuple[FamilyEntry, ...] = ()
    # The variants that one workspace has added, oldest first. They count towards nothing.
    practice: tuple[Variant, ...] = ()

    @cached_property
    def lessons(self) -> tuple[Lesson, ...]:
        return tuple(lesson for part in self.parts for lesson in part.lessons)

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for lesson in self.lessons for entry in lesson.entries)

    @property
    def with_starters(self) -> tuple[Entry, ...]:
        """Everything that has a folder of the learner's files in a workspace."""
        return self.entries

    @cached_property
    def optional(self) -> frozenset[Entry]:
        return frozenset(entry for lesson in self.lessons for entry in lesson.optional)

    @cached_property
    def ideas(self) -> tuple[Idea, ...]:
        """Those of the self-check, which only the built-in course has."""
        lessons = {lesson.id for lesson in self.lessons}
        ideas = read_ideas() if self.root == BUILT_IN else ()
        return tuple(idea for idea in ideas if idea.lesson in lessons)

    @cached_property
    def ideas_by_lesson(self) -> list[tuple[Lesson, frozenset[str]]]:
        """The lessons that the self-check asks about, each with the ids of its ideas."""
        found = (
            (lesson, frozenset(idea.id for idea in self.ideas if idea.lesson == lesson.id))
            for lesson in self.lessons
        )
        return [(lesson, ids) for lesson, ids in found if ids]

    @cached_property
    def material(self) -> dict[str, Path]:
        """Each file that a workspace gets, by its name there."""
        start_page = self.root / "lessons" / START_PAGE
        found = {START_PAGE: start_page if start_page.is_file() else _GENERIC_START_PAGE}
        if self.root == BUILT_IN:
            found[SELF_CHECK_PAGE] = BUILT_IN / "lessons" / SELF_CHECK_PAGE
        if self.families:
            found[PRACTICE_PAGE] = BUILT_IN / "lessons" / PRACTICE_PAGE
        for lesson in self.lessons:
            folders = {lesson.id: lesson.path} | {e.folder: e.starter_path for e in lesson.entries}
            for place, folder in folders.items():
                found |= {f"{place}/{p.relative_to(folder).as_posix()}": p for p in walk(folder)}
            del found[f"{lesson.id}/{LESSON_MANIFEST}"]
            found.pop(f"{lesson.id}/{QUESTIONS}", None)
            found.pop(f"{lesson.id}/{FIGURE_SOURCE}", None)
            if lesson.notebook not in found:  # not sooner, since grading needs no notebooks
                message = f"The lesson has no notebook. Save one as lessons/{lesson.notebook}."
                raise fault_at(lesson.path / LESSON_MANIFEST, 1, message)
        refuse_unfit_paths(found)
        return found

    def owns(self, path: Path) -> bool:
        """Whether a lesson's or a starter's path is this course's, and not a borrowed one."""
        return path.is_relative_to(self.root / "lessons")

    def lesson_of(self, entry: Entry) -> Lesson:
        practice = Lesson(PRACTICE, "Practice", "", 0, self.practice, self.root)
        return next(each for each in (*self.lessons, practice) if each.id == entry.lesson_id)

    def find(self, name: str) -> Entry:
        """An exercise by its id, or by its folder as a shell completes it.

        A family's name stands for its newest variant in practice.
        """
        by_id = {entry.id: entry for entry in self.entries}
        key = Path(str(name)).name  # a notebook may pass a lesson's number
        if key in by_id:
            return by_id[key]
        for variant in reversed(self.practice):
            if key in (variant.id, variant.source.id):
                variant.insist_on_given()
                return variant
        if any(key == family.id for family in self.families):
            raise UnknownName(f"{key} is a family. `hookschool practice {key}` adds an exercise.")
        for lesson in self.lessons_called(key)[:1]:
            names = ", ".join(entry.id for entry in lesson.entries) or "it has none"
            raise UnknownName(f"{lesson.id} is a lesson. Name one of its exercises: {names}.")
        known = [*by_id, *(each.id for each in self.practice), *(each.id for each in self.lessons)]
        close = get_close_matches(key.lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else "`hookschool progress` lists them all."
        raise UnknownName(f"There is no exercise called {name!r}. {advice}")

    def find_question(self, id: str) -> Question:
        by_id = {question.id: question for each in self.lessons for question in each.questions}
        if id in by_id:
            return by_id[id]
        advice = suggestion(str(id), by_id, f"A lesson's questions are in its {QUESTIONS}.")
        raise UnknownName(f"There is no question called {id!r}. {advice}")

    def find_family(self, name: str) -> FamilyEntry:
        by_id = {family.id: family for family in self.families}
        if name in by_id:
            return by_id[name]
        close = get_close_matches(name.lower(), by_id, n=1)
        known = f"The course has {', '.join(by_id) or 'none'}."
        advice = f"Did you mean {close[0]}?" if close else known
        raise UnknownName(f"There is no family called {name!r}. {advice}")

    def lessons_called(self, name: str) -> list[Lesson]:
        """By id, by number, or by a range of numbers such as 1-5."""
        key = Path(name).name
        span = re.fullmatch(r"(\d+)(?:-(\d+))?", key)
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
        return [each for each in self.lessons if key == each.id or each.number in numbers]

    def select(self, names: Iterable[str]) -> tuple[Entry, ...]:
        """The exercises that these names stand for, in order; all of them if there are none.

        A name is an exercise's id, a lesson's id or number, or a range of lessons such as 1-5.
        """
        chosen: set[Entry] = set()
        for name in names:
            named = self.lessons_called(name)
            chosen.update([entry for each in named for entry in each.entries] or [self.find(name)])
        named_only = (entry for entry in (*self.entries, *self.practice) if entry in chosen)
        return tuple(named_only) if chosen else self.entries
