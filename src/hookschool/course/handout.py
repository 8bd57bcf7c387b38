"""The handout: what students get of an assignment, and the assignment that it makes again."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated

from hookschool import __version__
from hookschool.course.assignment import NOBODY, Assignment, Task
from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.by_hand import TASK_NAME, ByHand
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.families import FamilyEntry
from hookschool.course.grader_file import grader_in
from hookschool.course.grader_needs import files_needed_by
from hookschool.course.loading import load_course
from hookschool.harness import File, Files
from hookschool.manifests import Damaged, Newer, kind, read_stored

MANIFEST = "hookschool-handout.json"
FORMAT_VERSION = 2  # which adds `by_hand`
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


@dataclass(frozen=True)
class _Manifest:
    format: int
    made_by: str
    id: str
    title: str
    course_id: str
    late_penalty: float
    tasks: Sequence[_StoredTask]
    files: Sequence[str]
    by_hand: Mapping[_TaskName, ByHand] = field(default_factory=dict)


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
        )
        if not about.is_built_in:
            for path in files_needed_by(source.grader_path):
                files[path.relative_to(assignment.root).as_posix()] = File(path.read_bytes())
            if isinstance(source, Entry):
                scripts = sorted(source.not_executable)
                about = replace(about, lesson=source.lesson_id, not_executable=scripts)
                files |= {f"lessons/{source.folder}/{n}": f for n, f in source.starter.items()}
        tasks.append(about)
    manifest = _Manifest(
        format=FORMAT_VERSION,
        made_by=__version__,
        id=assignment.id,
        title=assignment.title,
        course_id=assignment.course_id,
        late_penalty=assignment.late_penalty,
        tasks=tasks,
        files=sorted(files),
        by_hand=assignment.by_hand,
    )
    return {MANIFEST: File(json.dumps(asdict(manifest), indent=1).encode()), **files}


def load_handout(folder: Path, shown_as: object = None) -> Assignment:
    """From its unpacked files. It is refused if this hookschool would set other tasks from it."""
    name = shown_as or folder
    try:
        about = read_stored((folder / MANIFEST).read_bytes(), _Manifest, FORMAT_VERSION)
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
    made = replace(made, by_hand=about.by_hand)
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
