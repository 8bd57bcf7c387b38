"""Write a `%%save` cell to its file without losing what was typed in an editor."""

import os
from pathlib import Path

from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.notebooks import body_of, cell_target, read_notebook, target_of

__all__ = ["cell_target", "save_cell", "unsaved_cells"]


def save_cell(workspace: Workspace, path: Path, body: str) -> str:
    """Save if the cell has changed since it last ran, and say what was done."""
    path = Path(os.path.realpath(path))
    if not path.is_relative_to(workspace.root) or path.is_dir():
        raise WorkspaceError(f"%%save writes files inside the workspace, and {path} is not one.")
    key = path.relative_to(workspace.root).as_posix()
    text = body.rstrip() + "\n"
    last = workspace.recall("cells", key) or _starter_text(workspace, key)
    on_disk = path.read_bytes().decode(errors="replace") if path.exists() else None
    if on_disk not in (None, text) and text == last:
        return f"Kept {path.name}: the file was edited elsewhere and this cell has not changed."
    outcome = f"Saved {key.partition('/')[2] or key}."
    if on_disk not in (None, text, last):
        backup = workspace.back_up(path).relative_to(workspace.root)
        outcome += f" The file had edits of its own, which are now in {backup}."
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    if on_disk is None and text.startswith("#!"):
        path.chmod(0o755)
    workspace.remember("cells", key, text)
    return outcome


def _starter_text(workspace: Workspace, key: str) -> str | None:
    original = workspace.course.material.get(key)
    return original.read_text(encoding="utf-8").rstrip() + "\n" if original else None


def unsaved_cells(workspace: Workspace) -> list[str]:
    """The targets of exercises' `%%save` cells that were edited and never run."""
    targets = []
    for lesson in workspace.course.lessons:
        notebook = read_notebook(workspace.root / lesson.notebook) or {"cells": []}
        for cell in notebook["cells"]:
            target = target_of(cell) or ""
            if target.partition("/")[0] in (entry.id for entry in lesson.entries):
                key = f"{lesson.id}/{target}"
                known = (workspace.recall("cells", key), _starter_text(workspace, key))
                if body_of(cell) + "\n" not in known:
                    targets.append(target)
    return targets
