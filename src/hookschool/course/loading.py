"""Read a course from its folder, and refuse a broken manifest. Graders are read when needed."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.contents import LESSON_MANIFEST, Course, Lesson, Part
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError, fault_at
from hookschool.course.families import FAMILIES, FamilyEntry
from hookschool.course.grader_file import grader_in
from hookschool.course.questions import QUESTIONS, Question, read_question
from hookschool.manifests import Count, Table, Tables, Text, Texts, read_toml, suggestion

MANIFEST = "course.toml"
FORMAT_VERSION = 1

# Names become folders, members of zips and words in commands.
_NAME = r"[A-Za-z][A-Za-z0-9_-]{0,63}"
_NAME_RULE = "Start with a letter, and use up to 64 letters, digits, `_` and `-`."
_LESSON_NAME = r"[0-9]{1,4}_[A-Za-z0-9_-]{1,64}"
_LESSON_RULE = "Use a number, `_`, then letters, digits, `_` and `-`, as in `01_guards`."


@dataclass(frozen=True)
class _CourseKeys:
    id: Text
    title: Text
    format: Count
    part: Tables
    families: Texts = ()


@dataclass(frozen=True)
class _PartKeys:
    title: Text
    lessons: Texts


@dataclass(frozen=True)
class _LessonKeys:
    title: Text
    summary: Text
    minutes: Count
    exercises: Texts
    not_executable: Texts = ()
    optional: Texts = ()
    optional_minutes: Count = 0


def load_course(folder: Path | None = None) -> Course:
    """By default, the built-in one."""
    root = (folder or BUILT_IN).resolve()
    if not (root / MANIFEST).is_file():
        raise CourseError(
            f"{root} is not a course: it has no {MANIFEST}. `hookschool course new DIR` makes one."
        )
    about = read_toml(root / MANIFEST, fault_at)
    version = about.values.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:  # before its keys, which may be new
        advice = f"This hookschool reads format {FORMAT_VERSION}. Upgrade it."
        raise about.fault(f"The course has format {version}. {advice}", "format")
    keys = about.checked(_CourseKeys)
    if not re.fullmatch(_NAME, keys.id):
        raise about.fault(f"`{keys.id}` cannot be a course's id. {_NAME_RULE}", "id")
    reader = _Reader(root)
    parts = tuple(map(reader.part, about.tables("part")))
    families = tuple(reader.family(about, each) for each in keys.families)
    course = Course(keys.id, keys.title, root, parts, families)
    if not course.entries:
        raise about.fault("The course has no exercise. List one in a lesson's `exercises`.", "part")
    return course


def _with_optional(lesson: Lesson, table: Table, keys: _LessonKeys) -> Lesson:
    names, minutes = keys.optional, keys.optional_minutes
    for name in names:
        if name not in keys.exercises:
            advice = suggestion(name, keys.exercises, "List it there too.")
            raise table.fault(f"`{name}` is not in `exercises`. {advice}", "optional", name)
    if minutes and not names:
        raise table.fault("No exercise is optional. List some in `optional`.", "optional_minutes")
    optional = tuple(entry for entry in lesson.entries if entry.id in names)
    return replace(lesson, optional=optional, optional_minutes=minutes)


class _Reader:
    """A name for which a course has no files of its own is looked up in the built-in course."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._taken: set[str] = set()
        self._lender: Course | None = None

    def part(self, table: Table) -> Part:
        keys = table.checked(_PartKeys)
        return Part(keys.title, tuple(self._lesson(table, name) for name in keys.lessons))

    def family(self, about: Table, name: str) -> FamilyEntry:
        def fault(message: str) -> Exception:
            return about.fault(message, "families", name)

        if not re.fullmatch(_NAME, name):
            raise fault(f"`{name}` cannot be a family's name. {_NAME_RULE}")
        if not self._take(name):
            raise fault(f"The course already has something called `{name}`. Rename or remove one.")
        own = FamilyEntry(name, self._root)
        if own.grader_path.is_file():
            return own
        lendable = {family.id: family for family in self._built_in().families}
        if name not in lendable:
            known = [*lendable, *(each.stem for each in own.grader_path.parent.glob("*.py"))]
            advice = suggestion(name, known, "Write it, or name a built-in family.")
            raise fault(f"There is no file graders/{FAMILIES}/{name}.py. {advice}")
        return replace(lendable[name], borrower=self._root)

    def _lesson(self, part: Table, name: str) -> Lesson:
        def fault(message: str) -> Exception:
            return part.fault(message, "lessons", name)

        if not re.fullmatch(_LESSON_NAME, name):
            raise fault(f"`{name}` cannot be a lesson's name. {_LESSON_RULE}")
        if not self._take(name):
            raise fault(f"The lesson `{name}` is listed twice. Remove one.")
        path = self._root / "lessons" / name
        if not path.exists():
            lendable = {lesson.id: lesson for lesson in self._built_in().lessons}
            if name not in lendable:
                known = [*lendable, *(each.name for each in path.parent.glob("*/"))]
                advice = suggestion(name, known, "Make it, or name a built-in lesson.")
                raise fault(f"There is no folder lessons/{name}. {advice}")
            for entry in lendable[name].entries:
                if not self._take(entry.id):
                    raise fault(f"`{name}` brings a second exercise `{entry.id}`. Rename yours.")
            for question in lendable[name].questions:
                if not self._take(f"question {question.id}"):
                    raise fault(f"`{name}` brings a second question `{question.id}`. Rename yours.")
            borrowed = (replace(entry, borrower=self._root) for entry in lendable[name].entries)
            return replace(lendable[name], entries=tuple(borrowed))
        if not (path / LESSON_MANIFEST).is_file():
            needed = "title, summary, minutes and exercises"
            raise fault(f"lessons/{name} has no {LESSON_MANIFEST}. Write one, with {needed}.")
        table = read_toml(path / LESSON_MANIFEST, fault_at)
        keys = table.checked(_LessonKeys)
        for script in keys.not_executable:
            if script.partition("/")[0] not in keys.exercises or not (path / script).is_file():
                message = f"No starter has `{script}`. Write its path from the lesson's folder."
                raise table.fault(message, "not_executable", script)
        entries = tuple(self._entry(table, name, exercise) for exercise in keys.exercises)
        lesson = Lesson(name, keys.title, keys.summary, keys.minutes, entries, path)
        lesson = _with_optional(lesson, table, keys)
        return replace(lesson, questions=self._questions(path / QUESTIONS))

    def _questions(self, path: Path) -> tuple[Question, ...]:
        if not path.is_file():
            return ()
        file = read_toml(path, fault_at)
        for id in file.values:
            if not re.fullmatch(_NAME, id):
                raise file.fault(f"`{id}` cannot be a question's id. {_NAME_RULE}", id)
            if not self._take(f"question {id}"):
                raise file.fault(f"The course already has a question `{id}`. Rename one.", id)
        return tuple(read_question(file, id) for id in file.values)

    def _entry(self, table: Table, lesson: str, name: str) -> Entry:
        def fault(message: str) -> Exception:
            return table.fault(message, "exercises", name)

        if not re.fullmatch(_NAME, name):
            raise fault(f"`{name}` cannot be an exercise's name. {_NAME_RULE}")
        if not self._take(name):
            raise fault(f"The course already has an exercise `{name}`. Rename or remove one.")
        scripts = (each.partition("/") for each in table.values.get("not_executable", []))
        entry = Entry(
            id=name,
            lesson_id=lesson,
            starter_path=self._root / "lessons" / lesson / name,
            solution_path=self._root / "solutions" / lesson / name,
            grader_path=grader_in(self._root / "graders" / lesson, name),
            not_executable=frozenset(path for owner, _, path in scripts if owner == name),
        )
        has_starter, has_grader = entry.starter_path.is_dir(), entry.grader_path.is_file()
        if has_starter and has_grader:
            return entry
        if has_starter:
            raise fault(f"`{name}` has no grader. Write graders/{lesson}/{name}.toml.")
        if has_grader:
            raise fault(f"`{name}` has no starter. Put its files in lessons/{lesson}/{name}/.")
        lendable = {each.id: each for each in self._built_in().entries}
        if name not in lendable:
            known = [*lendable, *(each.name for each in entry.starter_path.parent.glob("*/"))]
            advice = suggestion(name, known, "Make it, or name a built-in exercise.")
            raise fault(f"There is no folder lessons/{lesson}/{name}. {advice}")
        return replace(lendable[name], lesson_id=lesson, borrower=self._root)

    def _take(self, name: str) -> bool:
        """Whether the name was free. Some file systems ignore letter case."""
        was_free = name.lower() not in self._taken
        self._taken.add(name.lower())
        return was_free

    def _built_in(self) -> Course:
        if self._lender is None:
            is_built_in = self._root == BUILT_IN
            self._lender = Course("", "", BUILT_IN, ()) if is_built_in else load_course()
        return self._lender
