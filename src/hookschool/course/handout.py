"""The handout: what students get of an assignment, and the assignment that it makes again."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from hookschool import __version__
from hookschool.course.assignment import NOBODY, Assignment, Task
from hookschool.course.built_in_folder import BUILT_IN
from hookschool.course.entry import Entry
from hookschool.course.errors import CourseError
from hookschool.course.families import FamilyEntry
from hookschool.course.grader_needs import files_needed_by
from hookschool.course.loading import load_course
from hookschool.harness import File, Files

MANIFEST = "hookschool-handout.json"
FORMAT_VERSION = 1


def handout_files(assignment: Assignment) -> Files:
    """Only what is known to be public. Built-in exercises go by name, as every student has them."""
    files, tasks = {}, []
    for name, task in assignment.tasks.items():
        source = task.source
        about: dict[str, Any] = {
            "id": name,
            "points": task.points,
            "hidden_worth": task.hidden_worth,
            "is_family": isinstance(source, FamilyEntry),
            "is_built_in": source.grader_path.parents[2] == BUILT_IN,
            "fingerprint": assignment.entry(name, NOBODY).fingerprint,
        }
        if not about["is_built_in"]:
            for path in files_needed_by(source.grader_path):
                files[path.relative_to(assignment.root).as_posix()] = File(path.read_bytes())
            if isinstance(source, Entry):
                about |= {"lesson": source.lesson_id, "not_executable": [*source.not_executable]}
                files |= {f"lessons/{source.folder}/{n}": f for n, f in source.starter.items()}
        tasks.append(about)
    manifest = {
        "format": FORMAT_VERSION,
        "made_by": __version__,
        "id": assignment.id,
        "title": assignment.title,
        "course_id": assignment.course_id,
        "late_penalty": assignment.late_penalty,
        "tasks": tasks,
        "files": sorted(files),
    }
    return {MANIFEST: File(json.dumps(manifest, indent=1).encode()), **files}


def load_handout(folder: Path, shown_as: object = None) -> Assignment:
    """From its unpacked files. It is refused if this hookschool would set other tasks from it."""
    name = shown_as or folder
    try:
        about = json.loads((folder / MANIFEST).read_bytes())
        if about["format"] > FORMAT_VERSION:
            raise CourseError(f"A newer hookschool made {name}. Upgrade to open it.")
        if missing := [each for each in about["files"] if not (folder / each).is_file()]:
            raise damaged(name, f"it lacks {missing[0]}")
        tasks = {each["id"]: _task(folder, each, about["made_by"]) for each in about["tasks"]}
        title, penalty = about["title"], float(about["late_penalty"])
        made = Assignment(about["id"], title, about["course_id"], folder, folder, tasks, penalty)
        for each in (each for each in about["tasks"] if each["is_family"]):
            if not made.entry(each["id"], NOBODY).is_the_one_given(each["fingerprint"]):
                raise _other_release(each["id"], about["made_by"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise damaged(name, f"its {MANIFEST} cannot be read") from error
    return made


def damaged(name: object, cause: str) -> CourseError:
    return CourseError(f"The handout {name} is damaged: {cause}. Download it again.")


def _other_release(exercise: str, version: str) -> CourseError:
    return CourseError(
        f"This hookschool ({__version__}) does not build `{exercise}` as the one that made the "
        f"handout ({version}) does, so you would be given one task and graded on another. "
        "Install the version that your instructor uses."
    )


def _task(folder: Path, about: dict[str, Any], version: str) -> Task:
    name, source = about["id"], None
    if about["is_built_in"]:
        course = load_course()
        graded: list[Entry | FamilyEntry] = [*course.entries, *course.families]
        source = next((each for each in graded if each.id == name), None)
    elif about["is_family"]:
        source = FamilyEntry(name, folder)
    else:
        place = f"{about['lesson']}/{name}"
        starter, solution = folder / "lessons" / place, folder / "solutions" / place
        source = Entry(name, about["lesson"], starter, solution, folder / f"graders/{place}.py")
        source = replace(source, not_executable=frozenset(about["not_executable"]))
    if source is None:
        raise _other_release(name, version)
    return Task(source, float(about["points"]), float(about["hidden_worth"]))
