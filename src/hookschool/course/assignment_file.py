"""Read the instructor's file that sets an assignment, and refuse a broken one."""

from dataclasses import replace
from pathlib import Path

from hookschool.course.assignment import (
    MAX_ID_LENGTH,
    NOBODY,
    Assignment,
    Task,
    is_an_id,
    plain_id,
)
from hookschool.course.contents import Course
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError, suggestion
from hookschool.course.families import FamilyEntry
from hookschool.course.loading import MANIFEST, load_course
from hookschool.course.table import Kind, Table

FORMAT_VERSION = 1
_MOST_POINTS = 10_000
_OPTIONAL: dict[str, Kind] = {
    "course": "text",
    "format": "count",
    "id": "text",
    "late_penalty": "share",
}


def load_assignment(path: Path, course: Course | None = None) -> Assignment:
    """A `course` takes the place of the one that the file names."""
    if path.suffix.lower() == ".zip" or path.is_dir():
        raise CourseError(f"{path} is not an assignment's file. Name the .toml, not the handout.")
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    table = Table.read(path.resolve())
    about = dict(table.values)
    if isinstance(about.get("format"), int) and about["format"] > FORMAT_VERSION:
        raise table.fault("The file is for a newer hookschool. Upgrade it.", "format")
    points = about.pop("exercises", None)
    replace(table, values=about).checked({"title": "text"}, _OPTIONAL)
    if not isinstance(points, dict) or not points:
        message = "It sets no exercise. Write `[exercises]`, and lines such as `no_push = 1` below."
        raise table.fault(message, "exercises")
    key = "id" if "id" in about else "title"
    if not is_an_id(id := plain_id(about[key])):
        raise table.fault(f"`{key}` needs 1 to {MAX_ID_LENGTH} characters, and no backtick.", key)

    course = course or _course_of(table)
    tasks = {name: _task(table, course, name, value) for name, value in points.items()}
    if not any(task.points for task in tasks.values()):
        raise table.fault("No exercise is worth any points.", "exercises")
    title, penalty = " ".join(about["title"].split()), about.get("late_penalty", 0.0)
    return Assignment(id, title, course.id, course.root, table.path, tasks, penalty)


def _course_of(table: Table) -> Course:
    if "course" not in table.values:
        return load_course()
    folder = (table.path.parent / Path(table.values["course"]).expanduser()).resolve()
    if not (folder / MANIFEST).is_file():
        message = f"{folder} has no {MANIFEST}. `course` is a path from this file's folder."
        raise table.fault(message, "course")
    return load_course(folder)


def _task(table: Table, course: Course, name: str, points: object) -> Task:
    graded: list[Entry | FamilyEntry] = [*course.entries, *course.families]
    sources = {each.id: each for each in graded}
    if name in {"title", *_OPTIONAL} - sources.keys():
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
    source = sources[name]
    hidden = (source.variant(NOBODY) if isinstance(source, FamilyEntry) else source).hidden
    return Task(source, points, hidden.worth if hidden else 0.0)


def _how_to_borrow(name: str) -> str | None:
    built_in = load_course()
    if any(family.id == name for family in built_in.families):
        return f"To borrow the built-in one, add it to `families` in the course's {MANIFEST}."
    if any(entry.id == name for entry in built_in.entries):
        return "To borrow the built-in one, add it to `exercises` in one of the course's lessons."
    return None
