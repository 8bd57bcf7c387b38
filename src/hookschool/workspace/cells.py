"""`%%save` cells where nothing keeps them in step with their files, as in VS Code or nbclient.

The rule: a cell that has changed replaces a file that has not. In every other case the file stays.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hookschool.course import Entry
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.notebooks import body_of, plain, read_notebook, target_of
from hookschool.workspace.versions import VersionedFile
from hookschool.workspace.views import compare_cell


@dataclass(frozen=True)
class Saving:
    is_saved: bool
    message: str


def save_cell(workspace: Workspace, path: Path, body: str, agreed: str | None = None) -> Saving:
    """`agreed` is what this cell last saved, if the kernel knows."""
    file = VersionedFile.at(workspace, path)
    try:
        return _save(file, plain(body), None if agreed is None else plain(agreed))
    except OSError as error:
        raise WorkspaceError(f"{file.name} could not be saved: {error}") from error


def _save(file: VersionedFile, text: str, agreed: str | None) -> Saving:
    found = compare_cell(file, text, agreed)
    saved = f"Saved {file.name}."
    if found.changed == "neither":
        file.note_agreement(text)
        return Saving(True, saved)
    # The course's text is nobody's work, but an old cell must not undo an exercise's reset.
    holds_no_work = found.file_text is not None and file.is_the_courses(found.file_text)
    if found.changed == "view" or (holds_no_work and (found.changed == "both" or not file.entry)):
        if backup := file.write(text):
            saved += f" The version before is in {backup.relative_to(file.workspace.root)}."
        return Saving(True, saved)
    if found.file_text is None:
        advice = "To write it again, change this cell."
        return Saving(False, f"Did not write {file.name}: the file has been deleted. {advice}")
    file.back_up(f"{text}\n".encode(errors="replace"))
    use = "gets graded" if file.entry else "runs"
    return Saving(
        False,
        f"Kept {file.name}: it was changed outside this cell, and the file is what {use}.\n"
        "Go on in the file. Or copy one text over the other, and run this cell to join them again.",
    )


def saved_cells(workspace: Workspace, entry: Entry) -> Iterator[tuple[VersionedFile, str]]:
    """An exercise's cells, as the saved notebook has them."""
    notebook = read_notebook(workspace.root / workspace.course.lesson_of(entry).notebook)
    for cell in notebook["cells"] if notebook else []:
        if (name := target_of(cell)) and name.startswith(f"{entry.id}/"):
            yield VersionedFile(workspace, f"{entry.lesson_id}/{name}"), body_of(cell)


def differs(file: VersionedFile, text: str) -> bool:
    with suppress(WorkspaceError, OSError):
        return file.text_for_cell() != plain(text)
    return True


def unsaved_cells(workspace: Workspace) -> list[str]:
    """The targets of exercises' `%%save` cells whose edits never reached the file."""
    return [
        file.name
        for entry in workspace.course.with_starters
        for file, text in saved_cells(workspace, entry)
        if differs(file, text) and not file.is_earlier_version(text)
    ]
