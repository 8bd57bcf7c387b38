"""Copy the lessons into a workspace, and put one exercise back as it was."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from hookschool.course import Course, Entry
from hookschool.harness import File, walk, write_tree
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.marker import mark
from hookschool.workspace.notebooks import cell_target, learners_notebook


def lay_out(root: Path, course: Course) -> tuple[Workspace, int]:
    """Add whatever is missing, overwrite nothing, and say how many files were added."""
    workspace = Workspace(root.resolve(), course)
    if workspace.root.is_relative_to(course.root / "lessons"):
        raise WorkspaceError(f"{root} is the course's own copy. Choose another folder.")
    mark(workspace.root, course)
    # A file missing from an exercise that was begun may have been deleted as part of the answer.
    begun = [entry.folder for entry in course.entries if _is_begun(workspace, entry)]
    files = {}
    for name, source in course.material.items():
        if not any(name.startswith(f"{f}/") for f in begun):
            files[name] = _learners_copy(course, name, source)
    missing = {n: file for n, file in files.items() if not os.path.lexists(workspace.root / n)}
    write_tree(workspace.root, missing)
    return workspace, len(missing)


def _is_begun(workspace: Workspace, entry: Entry) -> bool:
    """Whether any file was changed or added. One that is merely missing does not count."""
    folder = workspace.root / entry.folder
    for path in walk(folder):
        original = entry.starter.get(path.relative_to(folder).as_posix())
        if original is None or not path.is_file() or path.read_bytes() != original.data:
            return True
    return False


def _learners_copy(course: Course, name: str, source: Path) -> File:
    if source.suffix != ".ipynb" or name.count("/") > 1:
        return File(source.read_bytes(), bool(source.stat().st_mode & 0o100))
    return File(_serialized(learners_notebook(course, name)))


def _serialized(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def reset(workspace: Workspace, entry: Entry) -> Path:
    """Restore an exercise's files and cells, and return the folder that holds the old ones."""
    folder = workspace.root / entry.folder
    notebook = workspace.root / workspace.course.lesson_of(entry).notebook
    backup = workspace.back_up(folder, notebook)
    if folder.exists():
        shutil.rmtree(folder)
    write_tree(folder, entry.starter)
    workspace.forget("cells", f"{entry.folder}/")
    if notebook.is_file():
        _restore_cells(notebook, entry)
    return backup


def _restore_cells(path: Path, entry: Entry) -> None:
    try:
        notebook = json.loads(path.read_bytes())
    except ValueError as error:
        raise WorkspaceError(
            f"The files are reset, but {path} is not a readable notebook."
        ) from error
    cells = []
    for cell in notebook["cells"]:
        target = cell_target("".join(cell["source"])) or ""
        name = target.removeprefix(f"{entry.id}/")
        if name == target:
            cells.append(cell)
        elif name in entry.starter:  # a cell for a file of the learner's own is in the backup
            source = f"%%save {target}\n{entry.starter[name].text.rstrip()}"
            cells.append({**cell, "source": source, "outputs": [], "execution_count": None})
    path.write_bytes(_serialized({**notebook, "cells": cells}))
