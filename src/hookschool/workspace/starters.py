"""Plan how the exercises' files, and a lesson's other files, come up to date."""

import os
from contextlib import suppress
from pathlib import Path

from hookschool.course import Entry
from hookschool.course.editions import StarterEdition, file_digest, starter_edition
from hookschool.course.run_bits import course_file
from hookschool.harness import File, TreeRefused, walk
from hookschool.workspace import given
from hookschool.workspace.folder import Workspace
from hookschool.workspace.notebooks import notebook_names
from hookschool.workspace.plan import PendingWrites
from hookschool.workspace.progress import has_passed

_DISK_BLOCK = 512


def plan_exercise(plan: PendingWrites, workspace: Workspace, entry: Entry) -> None:
    folder = workspace.root / entry.folder
    current = starter_edition(entry.starter)
    present = {path.relative_to(folder).as_posix() for path in walk(folder)}
    earlier = given.starters(workspace, entry) if present else []
    editions = [*earlier, current]
    with suppress(TreeRefused):  # logs and the like are neither work nor ours to remove
        present &= set(workspace.files(entry)).union(*editions)
    own = {name for name in present if not _is_given(folder, name, editions)}
    passed = has_passed(workspace, entry)
    is_outdated = any(edition != current for edition in earlier)

    if not passed and not given.recorded(workspace, entry.id):
        cut_off = {name: _read(folder / name) for name in own}
        if own and all(_is_cut_off(entry, name, file, editions) for name, file in cut_off.items()):
            # As an edition, they are still recognised if this run is stopped too.
            half_written = {name: file for name, file in cut_off.items() if file}
            editions.insert(0, starter_edition(half_written))
            plan.actions[entry.folder] = "mended"
            own = set()

    wanted: dict[str, File | None] = {}
    if not own and not passed:
        wanted = {**entry.starter, **dict.fromkeys(present - current.keys())}
        if is_outdated:
            plan.actions.setdefault(entry.folder, "updated")
    elif is_outdated:
        plan.actions[entry.folder] = "answer_kept"
        # Work in a file that the starter no longer has goes only with the old files around it.
        if not any(name in edition for name in own - current.keys() for edition in earlier):
            # A missing file may have been deleted as part of the answer.
            deleted = {name for name in current.keys() - present if all(name in e for e in earlier)}
            answer = own | deleted | (present & entry.solution.keys() if passed else set())
            wanted = {name: file for name, file in entry.starter.items() if name not in answer}
    _plan_files(plan, workspace, f"{entry.folder}/", wanted)
    plan.given_during[entry.id] = editions
    plan.given_after[entry.id] = [current]


def plan_other_files(plan: PendingWrites, workspace: Workspace) -> None:
    """Pictures, data and the like, each on its own: one that was edited stays."""
    course = workspace.course
    folders = tuple(f"{entry.folder}/" for entry in course.entries)
    for name in course.material.keys() - notebook_names(course):
        if name.startswith(folders) or not course.material[name].is_file():
            continue
        file = course_file(course.material[name].read_bytes())
        current = starter_edition({name: file})
        editions = [*given.recorded(workspace, name), current]
        is_there = os.path.lexists(workspace.root / name)
        if not is_there or _is_given(workspace.root, name, editions):
            _plan_files(plan, workspace, "", {name: file})
        if is_there and name in plan.files:
            plan.actions[name] = "updated"
        plan.given_during[name] = editions
        plan.given_after[name] = [current]


def _plan_files(
    plan: PendingWrites, workspace: Workspace, prefix: str, wanted: dict[str, File | None]
) -> None:
    for name, file in wanted.items():
        path = workspace.root / f"{prefix}{name}"
        is_in_the_way = path.is_dir() or any(parent.is_file() for parent in path.parents)
        if not is_in_the_way and _read(path) != file:
            plan.files[f"{prefix}{name}"] = file


def _read(path: Path) -> File | None:
    if path.is_symlink() or not path.is_file():
        return None
    return File(path.read_bytes(), executable=bool(path.stat().st_mode & 0o100))


def _is_given(folder: Path, name: str, editions: list[StarterEdition]) -> bool:
    file = _read(folder / name) if any(name in edition for edition in editions) else None
    return file is not None and given.is_given(name, file_digest(file), editions)


def _is_cut_off(entry: Entry, name: str, file: File | None, editions: list[StarterEdition]) -> bool:
    """Whether this is what writing a starter's file in place leaves, when it is stopped."""
    if file is None or file.executable or not any(name in edition for edition in editions):
        return False
    whole = entry.starter[name].data if name in entry.starter else b""
    return len(file.data) % _DISK_BLOCK == 0 and whole.startswith(file.data)
