"""The handout: what students get of an assignment, and the assignment that it makes again."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated

from hookschool import __version__
from hookschool.course.assignment import NOBODY, Assignment, Key, Task
from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.by_hand import TASK_NAME, ByHand
from hookschool.course.editions import digest
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.families import FamilyEntry
from hookschool.course.grader_file import grader_in
from hookschool.course.grader_needs import files_needed_by
from hookschool.course.loading import load_course
from hookschool.course.seeding import Seeding
from hookschool.harness import File, Files
from hookschool.manifests import Damaged, Newer, kind, read_stored

MANIFEST = "hookschool-handout.json"
FORMAT_VERSION = 2  # which adds `by_hand`, `key` and `quiz_points`
_TaskName = Annotated[str, kind(pattern=rf"\A{TASK_NAME}\Z")]


@dataclass(frozen=True)
class _StoredTask:
    id: str
    points: float
    hidden_worth: float
    is_family: bool
    is_built_in: bool
    fingerprint: str
    lesson: str = ""  # this and the next are of the course's own exercises
    not_executable: Sequence[str] = ()
    sample: str = ""  # a digest of many of a family's variants


@dataclass(frozen=True)
class Manifest:
    format: int
    made_by: str
    id: str
    title: str
    course_id: str
    late_penalty: float
    tasks: Sequence[_StoredTask]
    files: Sequence[str]
    by_hand: Mapping[_TaskName, ByHand] = field(default_factory=dict)
    key: Key = ""
    quiz_points: float = 0.0


def handout_files(assignment: Assignment) -> Files:
    """Only what is known to be public. Built-in exercises go by name, as every student has them."""
    files, tasks = {}, []
    for name, task in assignment.tasks.items():
        source = task.source
        about = _StoredTask(
            id=name,
            points=task.points,
            hidden_worth=task.hidden_worth,
            is_family=isinstance(source, FamilyEntry),
            is_built_in=source.grader_path.parents[2] == BUILT_IN,
            fingerprint=assignment.entry(name, NOBODY).fingerprint,
            sample=_sample_of(task),
        )
        if not about.is_built_in:
            for path in files_needed_by(source.grader_path):
                files[path.relative_to(assignment.root).as_posix()] = File(path.read_bytes())
            if isinstance(source, Entry):
                scripts = sorted(source.not_executable)
                about = replace(about, lesson=source.lesson_id, not_executable=scripts)
                files |= {f"lessons/{source.folder}/{n}": f for n, f in source.starter.items()}
        tasks.append(about)
    manifest = Manifest(
        format=FORMAT_VERSION,
        made_by=__version__,
        id=assignment.id,
        key=assignment.seeding.key,
        title=assignment.title,
        course_id=assignment.course_id,
        late_penalty=assignment.late_penalty,
        tasks=tasks,
        files=sorted(files),
        by_hand=assignment.by_hand,
        quiz_points=assignment.quiz_points,
    )
    return {MANIFEST: File(json.dumps(asdict(manifest), indent=1).encode()), **files}


def _sample_of(task: Task) -> str:
    return "" if isinstance(task.source, Entry) else digest(" ".join(task.source.sample).encode())


def differences(given: Manifest, now: Assignment) -> Iterator[str]:
    """Why work from an earlier handout could not be graded by the assignment as it is now."""
    if given.id != now.id:
        yield f'That is for `{given.id}`. To rename an assignment, add `id = "{given.id}"`.'
    elif given.key != now.seeding.key and now.families:
        yield "That has other variants: it was released from another copy of this file."
    else:
        tasks = {each.id: each for each in given.tasks}
        for name, task in now.tasks.items():
            if name not in tasks:
                yield f"`{name}` is not in that handout."
                continue
            is_known = now.entry(name, NOBODY).is_the_one_given(tasks[name].fingerprint)
            if not is_known or tasks[name].sample not in ("", _sample_of(task)):
                yield f"The variants of `{name}` now come out differently."


def read_manifest(data: bytes) -> Manifest:
    """Raises Damaged or Newer."""
    return read_stored(data, Manifest, FORMAT_VERSION)


def load_handout(folder: Path, shown_as: object = None) -> Assignment:
    """From its unpacked files. It is refused if this hookschool would set other tasks from it."""
    name = shown_as or folder
    try:
        about = read_manifest((folder / MANIFEST).read_bytes())
    except Newer:
        raise CourseError(f"A newer hookschool made {name}. Upgrade to open it.") from None
    except Damaged as error:
        raise damaged(name, f"its {MANIFEST} cannot be read") from error
    if missing := [each for each in about.files if not os.path.isfile(folder / each)]:
        raise damaged(name, f"it lacks {missing[0][:120]}")
    tasks = {each.id: _task(folder, each, about.made_by) for each in about.tasks}
    made = Assignment(
        about.id, about.title, about.course_id, folder, folder, tasks, about.late_penalty
    )
    made = replace(
        made, by_hand=about.by_hand, quiz_points=about.quiz_points, seeding=Seeding(about.key)
    )
    for each in about.tasks:
        if not made.entry(each.id, NOBODY).is_the_one_given(each.fingerprint):
            raise _other_release(each.id, about.made_by)
    return made


def damaged(name: object, cause: str) -> CourseError:
    return CourseError(f"The handout {name} is damaged: {cause}. Download it again.")


def _other_release(exercise: str, version: str) -> CourseError:
    return CourseError(
        f"This hookschool ({__version__}) does not build `{exercise}` as the one that made the "
        f"handout ({version}) does, so you would be given one task and graded on another. "
        "Install the version that your instructor uses."
    )


def _task(folder: Path, about: _StoredTask, version: str) -> Task:
    name, source = about.id, None
    if about.is_built_in:
        course = load_course()
        graded: list[Entry | FamilyEntry] = [*course.entries, *course.families]
        source = next((each for each in graded if each.id == name), None)
    elif about.is_family:
        source = FamilyEntry(name, folder)
    else:
        place = f"{about.lesson}/{name}"
        starter, solution = folder / "lessons" / place, folder / "solutions" / place
        grader = grader_in(folder / "graders" / about.lesson, name)
        source = Entry(name, about.lesson, starter, solution, grader)
        source = replace(source, not_executable=frozenset(about.not_executable))
    if source is None:
        raise _other_release(name, version)
    return Task(source, about.points, about.hidden_worth)
