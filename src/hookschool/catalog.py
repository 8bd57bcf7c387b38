"""The lessons and their exercises, in order."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from hookschool import grading
from hookschool.harness import Files, Runner, overlay, read_tree

LESSONS = (Path(__file__).parent / "lessons").resolve()
SOLUTIONS = (Path(__file__).parent / "solutions").resolve()
START_PAGE = "start.ipynb"


class UnknownName(Exception):
    """No lesson or exercise has this name. The message suggests one."""


@dataclass(frozen=True)
class Entry:
    """An exercise in its place in the course."""

    id: str
    lesson_id: str

    @property
    def folder(self) -> str:
        return f"{self.lesson_id}/{self.id}"

    @cached_property
    def exercise(self) -> grading.Exercise:
        found: grading.Exercise = import_module(f"hookschool.graders.{self.id}").exercise
        return found

    @cached_property
    def starter(self) -> Files:
        return read_tree(LESSONS / self.folder)

    @cached_property
    def solution(self) -> Files:
        """Only the files that the solution lays over the starter."""
        return read_tree(SOLUTIONS / self.folder)

    @property
    def solved(self) -> Files:
        return overlay(self.starter, self.solution)

    def grade(self, files: Files, runner: Runner, *, run_starter: bool = False) -> grading.Report:
        if not files or (files == self.starter and not run_starter):
            return grading.untouched(self.id, self.exercise)
        return grading.grade(self.id, self.exercise, files, self.starter, runner)


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    summary: str
    minutes: int
    entries: tuple[Entry, ...]

    @property
    def number(self) -> int:
        return int(self.id.partition("_")[0])

    @property
    def notebook(self) -> str:
        return f"{self.id}/{self.id}.ipynb"


@cache
def lessons() -> tuple[Lesson, ...]:
    found = []
    for manifest in sorted(LESSONS.glob("*/lesson.toml")):
        about, name = tomllib.loads(manifest.read_text(encoding="utf-8")), manifest.parent.name
        exercises = tuple(Entry(exercise, name) for exercise in about["exercises"])
        found.append(Lesson(name, about["title"], about["summary"], about["minutes"], exercises))
    return tuple(found)


def entries() -> tuple[Entry, ...]:
    return tuple(entry for lesson in lessons() for entry in lesson.entries)


def lesson_of(entry: Entry) -> Lesson:
    return next(lesson for lesson in lessons() if lesson.id == entry.lesson_id)


def find(name: str) -> Entry:
    """An exercise by its id, or by its folder as a shell completes it."""
    by_id = {entry.id: entry for entry in entries()}
    key = Path(name).name
    if key in by_id:
        return by_id[key]
    close = get_close_matches(key.lower(), [*by_id, *(lesson.id for lesson in lessons())], n=1)
    advice = f"Did you mean {close[0]}?" if close else "`hookschool progress` lists them all."
    raise UnknownName(f"There is no exercise called {name!r}. {advice}")


def select(names: Iterable[str]) -> tuple[Entry, ...]:
    """The exercises that these names stand for, in course order; all of them if there are none.

    A name is an exercise's id, a lesson's id or number, or a range of lessons such as 1-5.
    """
    chosen: set[Entry] = set()
    for name in names:
        key = Path(name).name
        span = re.fullmatch(r"(\d+)(?:-(\d+))?", key)
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
        named = [lesson for lesson in lessons() if key == lesson.id or lesson.number in numbers]
        chosen.update([entry for lesson in named for entry in lesson.entries] or [find(name)])
    return tuple(entry for entry in entries() if entry in chosen or not chosen)
