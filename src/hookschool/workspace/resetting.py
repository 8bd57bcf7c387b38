"""Put one exercise back as it was."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from hookschool.course import Entry
from hookschool.course.editions import starter_edition
from hookschool.harness import write_whole
from hookschool.workspace import given, journal
from hookschool.workspace.cells import saved_cells
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.notebooks import (
    AGREED,
    plain,
    read_notebook,
    save_source,
    serialized,
    source_of,
    target_of,
)


def reset(workspace: Workspace, entry: Entry) -> Path:
    """Restore an exercise's files and saved cells, and return the folder with the old ones."""
    backup = _reset_files(workspace, entry)
    _restore_cells(_notebook(workspace, entry), entry)
    return backup


def reset_from_cell(workspace: Workspace, entry: Entry) -> Path:
    """Restore the files, and leave the notebook to the editor that has it open."""
    backup = _reset_files(workspace, entry)
    workspace.remember("reset", entry.id, backup.name)
    return backup


def was_reset_from_cell(workspace: Workspace, entry: Entry) -> bool:
    """If so, that cell may have been left in, where Run All will meet it."""
    if workspace.recall("reset", entry.id):
        return True
    # In a workspace of format 1, the only trace is the cell that ran.
    call = re.compile(rf"""^reset\(["']{re.escape(entry.id)}["']\)""", re.MULTILINE)
    notebook = read_notebook(_notebook(workspace, entry)) or {"cells": []}
    has_backup = any(workspace.backups.glob(f"*/{workspace.course.lesson_of(entry).notebook}"))
    return has_backup and any(
        cell.get("execution_count") and call.search(source_of(cell)) for cell in notebook["cells"]
    )


def _notebook(workspace: Workspace, entry: Entry) -> Path:
    return workspace.root / workspace.course.lesson_of(entry).notebook


def _reset_files(workspace: Workspace, entry: Entry) -> Path:
    folder = workspace.root / entry.folder
    try:
        backup = workspace.back_up(folder, _notebook(workspace, entry))
    except OSError as error:
        raise WorkspaceError(f"Nothing was reset, as no backup could be made: {error}") from error
    try:
        for saved, text in saved_cells(workspace, entry):  # so that running them undoes no reset
            saved.note_versions(text)
        # The folder itself stays, for a terminal or a watcher that is in it.
        for path in list(folder.glob("*")):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        for name, file in entry.starter.items():
            write_whole(folder / name, file.data, file.executable)
        given.record(workspace, entry.id, [starter_edition(entry.starter)])
    except OSError as error:
        raise WorkspaceError(
            f"The reset is not finished: {error}\nYour work is in {backup}."
        ) from error
    with suppress(OSError):
        journal.append(workspace, "reset", exercise=entry.id)
    return backup


def _restore_cells(path: Path, entry: Entry) -> None:
    notebook = read_notebook(path)
    if notebook is None:
        return
    cells = []
    for cell in notebook["cells"]:
        target = target_of(cell) or ""
        name = target.removeprefix(f"{entry.id}/")
        # Lab would ask about a notebook that changed under it, and its cells follow by themselves.
        if name == target or plain(cell.get("metadata", {}).get(AGREED, "")) == source_of(cell):
            cells.append(cell)
        elif name in entry.starter:  # a cell for a file of the learner's own is in the backup
            source = save_source(target, entry.starter[name].text)
            if source_of(cell) != source:
                cell = {**cell, "source": source, "outputs": [], "execution_count": None}
                cell.get("metadata", {}).pop(AGREED, None)
            cells.append(cell)
    if cells != notebook["cells"]:
        write_whole(path, serialized({**notebook, "cells": cells}))
