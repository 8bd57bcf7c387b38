"""The `%%save` magic, and what a check has to say of cells that differ from their files."""

import time
from dataclasses import dataclass
from pathlib import Path

from IPython.core.magic import no_var_expand

from hookschool.course import Entry
from hookschool.notebook.following import follow_file
from hookschool.notebook.running_cell import cell_id, is_a_view
from hookschool.workspace import Workspace, WorkspaceError, save_cell
from hookschool.workspace.cells import differs, saved_cells
from hookschool.workspace.versions import VersionedFile


@dataclass(frozen=True)
class _LastRun:
    text: str
    at: float


_agreed: dict[tuple[object, str], str] = {}  # by cell and file
_last_runs: dict[str, _LastRun] = {}  # by file


@no_var_expand  # Lab reads the name as it is written
def save(line: str, cell: str) -> None:
    """Write the rest of the cell to the file named on its first line."""
    if not line.strip():
        raise WorkspaceError("Name the file on the first line: %%save folder/file")
    here = Workspace.find()
    file = VersionedFile.at(here, Path(line.strip()))
    follow_file(file)
    if is_a_view():  # Lab has saved it, and both may have moved on while this request waited
        print(f"Saved {file.name}.")
        return
    saving = save_cell(here, file.path, cell, _agreed.get((cell_id(), file.key)))
    _last_runs[file.key] = _LastRun(cell, time.time())
    if saving.is_saved and cell_id() is not None:
        _agreed[cell_id(), file.key] = cell
    print(saving.message)


def cells_not_graded(here: Workspace, entry: Entry) -> list[str]:
    """The targets of cells that differ from their files, as they were last saved or last run."""
    texts = {file.key: text for file, text in saved_cells(here, entry)}
    notebook = here.root / here.course.lesson_of(entry).notebook
    for key, run in _last_runs.items():
        if key.startswith(f"{entry.folder}/") and (
            key not in texts or run.at > notebook.stat().st_mtime
        ):
            texts[key] = run.text
    return [file.name for key in texts if differs(file := VersionedFile(here, key), texts[key])]
