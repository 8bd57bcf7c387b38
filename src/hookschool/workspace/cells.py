"""Write a `%%save` cell to its file, unless the file is newer. No version is ever destroyed.

A browser can bring back any earlier text of a cell: after a reload, a restart or from another tab.
So a cell is *old* if it is a starter, if it has run before, or if the saved notebook held it when a
different text ran. Only a cell that is not old replaces its file unasked. The exception is a cell
that was edited back on purpose: it wrote the file as it stands, its page has stayed open, and the
saved notebook, which Lab can load into an open page, holds another text.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hookschool.course import Entry
from hookschool.course.editions import NotebookEdition
from hookschool.harness import File, write_whole
from hookschool.workspace import given
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.notebooks import (
    body_of,
    plain,
    read_notebook,
    save_source,
    source_digest,
    target_of,
)


@dataclass(frozen=True)
class Saving:
    # `kept`: the file is newer. `restarted`: so is the starter, which the cell should now show.
    kind: Literal["saved", "kept", "restarted"]
    message: str
    starter: str = ""


@dataclass(frozen=True)
class _Target:
    """A file that cells write, and the texts that are known for it."""

    workspace: Workspace
    key: str  # its name in the workspace

    @property
    def path(self) -> Path:
        return self.workspace.root / self.key

    @property
    def name(self) -> str:
        """As its lesson's notebook calls it."""
        return self.key.partition("/")[2] or self.key

    @property
    def entry(self) -> Entry | None:
        entries = self.workspace.course.with_starters
        return next((entry for entry in entries if self.key.startswith(f"{entry.folder}/")), None)

    @property
    def notebook(self) -> str | None:
        lessons = self.workspace.course.lessons
        return next((each.notebook for each in lessons if self.key.startswith(f"{each.id}/")), None)

    @property
    def starter(self) -> File | None:
        entry = self.entry
        return entry.starter.get(self.key.removeprefix(f"{entry.folder}/")) if entry else None

    def digest(self, text: str) -> str:
        return source_digest(save_source(self.name, text))

    def is_the_courses(self, text: str) -> bool:
        if self.starter and text == plain(self.starter.text):
            return True
        return any(self.digest(text) in edition for edition in self._editions())

    def is_made_by_the_lesson(self, text: str) -> bool:
        """Whether the starter leaves it to this cell of today's lesson to make the file."""
        return not self.starter and any(self.digest(text) in e for e in self._editions()[-1:])

    def is_old(self, text: str) -> bool:
        if self.digest(text) in self._retired() or text == self.last_saved():
            return True
        return self.entry is not None and self.is_the_courses(text)

    def last_saved(self) -> str | None:
        last = self.workspace.recall("cells", self.key)
        return None if last is None else plain(last)

    def in_saved_notebook(self) -> list[str]:
        saved = read_notebook(self.workspace.root / self.notebook) if self.notebook else None
        return [body_of(c) for c in saved["cells"] if target_of(c) == self.name] if saved else []

    def retire(self, *texts: str) -> None:
        """Make these texts old, and with them the last one saved and the saved notebook's."""
        saved = self.in_saved_notebook()
        # Of several cells for one file, nothing says which was edited.
        others = [self.last_saved(), saved[0] if len(saved) == 1 else None]
        digests = {self.digest(text) for text in (*texts, *others) if text is not None}
        self.workspace.remember("old-cells", self.key, " ".join(sorted(self._retired() | digests)))

    def _editions(self) -> list[NotebookEdition]:
        return given.notebooks(self.workspace, self.notebook) if self.notebook else []

    def _retired(self) -> set[str]:
        return set((self.workspace.recall("old-cells", self.key) or "").split())


def save_cell(
    workspace: Workspace,
    path: Path,
    body: str,
    *,
    insist: bool = False,
    edited_from: str | None = None,
) -> Saving:
    """With `insist`, even an old cell replaces the file.

    `edited_from` is what this cell last saved, if the page has not been loaded again since.
    """
    path = Path(os.path.realpath(path))
    if not path.is_relative_to(workspace.root) or path.is_dir():
        raise WorkspaceError(f"%%save writes files inside the workspace, and {path} is not one.")
    target = _Target(workspace, path.relative_to(workspace.root).as_posix())
    text = plain(body)
    try:
        on_disk = File(path.read_bytes()) if path.exists() else None
        is_meant = insist or _was_edited_back(target, on_disk, text, edited_from)
        if not is_meant and target.is_old(text) and _is_newer(target, on_disk, text):
            return _keep(target, on_disk, text)
        return _write(target, on_disk, text)
    except OSError as error:
        raise WorkspaceError(f"{target.name} could not be saved: {error}") from error


def _was_edited_back(target: _Target, on_disk: File | None, text: str, before: str | None) -> bool:
    if on_disk is None or before is None:
        return False
    return plain(on_disk.text) == plain(before) and text not in target.in_saved_notebook()


def _is_newer(target: _Target, on_disk: File | None, old_text: str) -> bool:
    entry = target.entry
    if on_disk is None:  # deleting an exercise's file may be part of the answer
        has_folder = entry is not None and (target.workspace.root / entry.folder).is_dir()
        return has_folder and not target.is_made_by_the_lesson(old_text)
    text = plain(on_disk.text)
    # A demonstration's own text is nobody's work.
    return text != old_text and (entry is not None or not target.is_the_courses(text))


def _keep(target: _Target, on_disk: File | None, text: str) -> Saving:
    name = target.path.name
    if on_disk is None:
        message = (
            f"Did not write {name}: this cell is not new, and the exercise has no such file now."
        )
        return Saving("kept", f"{message}\nTo write it, run this cell again now.")
    if target.starter and on_disk.data == target.starter.data:
        message = f"Kept {name}: the starter is what gets graded, and this cell now shows it."
        if not target.is_the_courses(text):
            backup = target.workspace.back_up_text(target.key, f"{text}\n")
            message += (
                f"\nWhat the cell held is in {backup.relative_to(target.workspace.root)}.\n"
                "To save that after all, undo in the cell and run it again now."
            )
        return Saving("restarted", message, plain(on_disk.text))
    use = "gets graded" if target.entry else "runs"
    return Saving(
        "kept",
        f"Kept {name}: the file is newer than this cell, and the file is what {use}.\n"
        "To replace it with this cell, run the cell again now. The file is backed up first.",
    )


def _write(target: _Target, on_disk: File | None, text: str) -> Saving:
    workspace, path = target.workspace, target.path
    message = f"Saved {target.name}."
    before = plain(on_disk.text) if on_disk else None
    if before not in (None, text) and not target.is_the_courses(before or ""):
        backup = workspace.back_up(path).relative_to(workspace.root)
        if before == target.last_saved():
            message += f" The version before is in {backup}."
        else:
            message += f" The file had edits of its own, which are now in {backup}."
    data = f"{text}\n".encode()
    starter = target.starter
    if starter and text == plain(starter.text):
        data = starter.data  # to the byte, so that the exercise stays not started
    if on_disk is None or on_disk.data != data:
        executable = bool(path.stat().st_mode & 0o100) if on_disk else text.startswith("#!")
        write_whole(path, data, executable)
    target.retire(text)
    workspace.remember("cells", target.key, f"{text}\n")
    return Saving("saved", message)


def _saved_cells(workspace: Workspace, entry: Entry) -> list[tuple[_Target, str]]:
    notebook = read_notebook(workspace.root / workspace.course.lesson_of(entry).notebook)
    return [
        (_Target(workspace, f"{entry.lesson_id}/{name}"), body_of(cell))
        for cell in (notebook["cells"] if notebook else [])
        if (name := target_of(cell)) and name.startswith(f"{entry.id}/")
    ]


def retire_cells(workspace: Workspace, entry: Entry) -> None:
    """Make what an exercise's cells hold old, so that running them does not undo a reset."""
    for target, text in _saved_cells(workspace, entry):
        target.retire(text)


def unsaved_cells(workspace: Workspace, only: Entry | None = None) -> list[str]:
    """The targets of exercises' `%%save` cells that were edited and never run."""
    return [
        target.name
        for entry in workspace.course.with_starters
        if only is None or entry.id == only.id
        for target, text in _saved_cells(workspace, entry)
        if not target.is_old(text)
        and not (target.path.is_file() and plain(File(target.path.read_bytes()).text) == text)
    ]
