"""Read the instructor's file that sets an assignment, and refuse a broken one."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

from hookschool.course.assignment import (
    MAX_ID_LENGTH,
    NOBODY,
    QUIZ,
    Assignment,
    Task,
    is_an_id,
    plain_id,
)
from hookschool.course.by_hand import TASK_NAME, ByHand
from hookschool.course.contents import Course
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError, fault_at
from hookschool.course.families import FamilyEntry
from hookschool.course.loading import MANIFEST, load_course
from hookschool.course.seeding import KEY, WITHOUT_A_KEY, Seeding, key_of, new_secret
from hookschool.harness import write_whole
from hookschool.manifests import Count, Share, Table, Text, kind, read_toml, suggestion

FORMAT_VERSION = 1
_Secret = Annotated[str, kind("20 or more random characters in quotes", pattern=r"\A\S{20,}\Z")]
_Released = Annotated[
    str,
    kind(
        f'the `key` in the handout\'s manifest, in quotes, or "{WITHOUT_A_KEY}"',
        pattern=rf"\A({KEY}|{re.escape(WITHOUT_A_KEY)})\Z",
    ),
]
_MOST_POINTS = 10_000
_POINTS_LINES = "`[exercises]`, and lines such as `no_push = 1` below"
_Points = Annotated[Mapping[str, Any], kind(f"a table. Write {_POINTS_LINES}")]
_BY_HAND_LINES = "`[by_hand.NAME]`, with `task` and `rubric` below"
_ByHand = Annotated[Mapping[str, Mapping[str, Any]], kind(f"tables. Write {_BY_HAND_LINES}")]
_Quiz = Annotated[Mapping[str, Any], kind("a table. Write `[quiz]`, and `points = 4` below")]
_Rubric = Annotated[
    Mapping[str, Annotated[float, kind(gt=0, le=_MOST_POINTS)]],
    kind('a table of points above 0, such as { "names a way round" = 2 }', min_length=1),
]
# The other columns of grades.csv.
_TAKEN_NAMES = ("id", "name", "status", "late", "score", "max_score", "reason", "notes", QUIZ)


@dataclass(frozen=True)
class _ByHandKeys:
    task: Annotated[str, kind("text in quotes, and not empty", pattern=r"\S")]
    rubric: _Rubric


@dataclass(frozen=True)
class _QuizKeys:
    points: Annotated[float, kind("a number above 0, without quotes", gt=0, le=_MOST_POINTS)]


@dataclass(frozen=True)
class _Keys:
    title: Text
    course: Text | None = None
    format: Count = FORMAT_VERSION
    id: Text | None = None
    secret: _Secret | None = None
    released: _Released | None = None
    late_penalty: Share = 0.0
    exercises: _Points = field(default_factory=dict)
    by_hand: _ByHand = field(default_factory=dict)
    quiz: _Quiz | None = None


def load_assignment(path: Path, course: Course | None = None) -> Assignment:
    """A `course` takes the place of the one that the file names."""
    if path.suffix.lower() == ".zip" or path.is_dir():
        raise CourseError(f"{path} is not an assignment's file. Name the .toml, not the handout.")
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    table = read_toml(path.resolve(), fault_at)
    if isinstance(version := table.values.get("format"), int) and version > FORMAT_VERSION:
        raise table.fault("The file is for a newer hookschool. Upgrade it.", "format")
    keys = table.checked(_Keys)
    if not keys.exercises:
        raise table.fault(f"It sets no exercise. Write {_POINTS_LINES}.", "exercises")
    key = "title" if keys.id is None else "id"
    if not is_an_id(id := plain_id(table.values[key])):
        raise table.fault(f"`{key}` needs 1 to {MAX_ID_LENGTH} characters, and no backtick.", key)

    course = course or _course_in(table, keys.course)
    listed = table.table("exercises")
    tasks = {name: _task(listed, course, name, value) for name, value in keys.exercises.items()}
    by_hand = {name: _by_hand(table.table("by_hand"), name, tasks) for name in keys.by_hand}
    quiz_points = 0.0 if keys.quiz is None else table.table(QUIZ).checked(_QuizKeys).points
    if quiz_points and QUIZ in tasks:
        raise listed.fault(f"The quiz takes the gradebook's column `{QUIZ}`. Rename this.", QUIZ)
    if not (by_hand or quiz_points or any(task.points for task in tasks.values())):
        raise table.fault("No exercise is worth any points.", "exercises")
    title = " ".join(keys.title.split())
    made = Assignment(
        id,
        title,
        course.id,
        course.root,
        table.path,
        tasks,
        keys.late_penalty,
        by_hand,
        quiz_points,
    )
    return _with_its_secret(made, table, keys)


def _by_hand(table: Table, name: str, tasks: Mapping[str, Task]) -> ByHand:
    if not re.fullmatch(TASK_NAME, name):
        message = f"`{name}` names a folder. Use up to 50 small letters, digits and `_`."
        raise table.fault(f"{message} Start with a letter.", name)
    if name in tasks or name in _TAKEN_NAMES:
        raise table.fault(f"The gradebook has a column `{name}` already. Rename this task.", name)
    keys = table.table(name).checked(_ByHandKeys)
    return ByHand(keys.task.strip(), keys.rubric)


def _with_its_secret(made: Assignment, table: Table, keys: _Keys) -> Assignment:
    secret = keys.secret or ""
    if keys.released is None:
        made = replace(made, is_released=False)
        upcoming = _seeded(made, Seeding(key_of(secret), secret)) if secret else None
        return replace(_seeded(made, Seeding("", secret)), upcoming=upcoming)
    if keys.released == WITHOUT_A_KEY:
        return _seeded(made, Seeding("", secret))
    if not secret:
        raise table.fault(
            "The assignment has been released, and its `secret` line is lost. Put it back from "
            "version control, a colleague's copy or the Gradescope autograder's zip. If it is gone "
            f'for good, add `secret = "{new_secret()}"` at the top. Students keep their variants, '
            "but hidden inputs differ and no solution is shown.",
            "released",
        )
    return _seeded(made, Seeding(keys.released, secret))


def _seeded(made: Assignment, seeding: Seeding) -> Assignment:
    made = replace(made, seeding=seeding)
    tasks = {}
    for name, task in made.tasks.items():
        hidden = made.entry(name, NOBODY).hidden
        tasks[name] = replace(task, hidden_worth=hidden.worth if hidden else 0.0)
    return replace(made, tasks=tasks)


def record_secret(path: Path) -> str:
    secret = new_secret()
    _add_line(path, f'secret = "{secret}"  # keep this file from students')
    return secret


def record_release(path: Path, key: str) -> None:
    _add_line(path, f'released = "{key or WITHOUT_A_KEY}"  # the handout that students have')


def _add_line(path: Path, line: str) -> None:
    """At the top, where it is in no table and no text. The rest stays byte for byte."""
    data = path.read_bytes()
    start = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    try:
        mode = path.stat().st_mode
        write_whole(path, start + line.encode() + ending + data.removeprefix(start))
        path.chmod(mode)
    except OSError as error:
        raise CourseError(
            f"{path} cannot be written: {error.strerror}. Add this as its first line:\n{line}"
        ) from error


def _course_in(table: Table, place: str | None) -> Course:
    if place is None:
        return load_course()
    folder = Path(os.path.realpath(table.path.parent / os.path.expanduser(place)))
    if not os.path.isfile(folder / MANIFEST):
        message = f"{folder} has no {MANIFEST}. `course` is a path from this file's folder."
        raise table.fault(message, "course")
    return load_course(folder)


def _task(table: Table, course: Course, name: str, points: object) -> Task:
    graded: list[Entry | FamilyEntry] = [*course.entries, *course.families]
    sources = {each.id: each for each in graded}
    if name == QUIZ and name not in sources:
        raise table.fault("For a quiz, write `[quiz]`, and `points = 4` below it.", name)
    if name in {each.name for each in fields(_Keys)} - sources.keys():
        raise table.fault(f"`{name}` has to come above `[exercises]`.", name)
    if name not in sources:
        advice = _how_to_borrow(name) or suggestion(name, sources, f"It has {', '.join(sources)}.")
        raise table.fault(f"The course has no exercise or family `{name}`. {advice}", name)
    if isinstance(points, bool) or not isinstance(points, int | float):
        raise table.fault(f"The points of `{name}` have to be a number, without quotes.", name)
    if points < 0:
        raise table.fault(f"`{name}` has negative points. Give it 0 or more.", name)
    if not points <= _MOST_POINTS:
        raise table.fault(f"The points of `{name}` have to be at most {_MOST_POINTS}.", name)
    return Task(sources[name], points)


def _how_to_borrow(name: str) -> str | None:
    built_in = load_course()
    if any(family.id == name for family in built_in.families):
        return f"To borrow the built-in one, add it to `families` in the course's {MANIFEST}."
    if any(entry.id == name for entry in built_in.entries):
        return "To borrow the built-in one, add it to `exercises` in one of the course's lessons."
    return None
