"""Lay a course out in a workspace, or bring one up to date. Stopped anywhere, it can run again."""

import os
from pathlib import Path

from hookschool.course import Course, Entry
from hookschool.harness import write_whole
from hookschool.workspace import given
from hookschool.workspace.carry_over import plan_notebook
from hookschool.workspace.demos import plan_demos
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.marker import mark
from hookschool.workspace.notebooks import notebook_names
from hookschool.workspace.plan import PendingWrites, Update
from hookschool.workspace.starters import plan_exercise, plan_other_files


def lay_out(root: Path, course: Course) -> tuple[Workspace, Update]:
    """Add what is missing and update what the course has changed, keeping the learner's work."""
    workspace = Workspace(root.resolve(), course)
    if workspace.root.is_relative_to(course.root / "lessons"):
        raise WorkspaceError(f"{root} is the course's own copy. Choose another folder.")
    try:
        mark(workspace.root, course)
        plan = PendingWrites()
        for name in notebook_names(course):
            plan_notebook(plan, workspace, name)
            plan_demos(plan, workspace, name)
        for entry in course.with_starters:
            has_moved = _follow_move(workspace, entry)
            plan_exercise(plan, workspace, entry)
            if has_moved:
                plan.actions.setdefault(entry.folder, "moved")
        plan_other_files(plan, workspace)
        return workspace, _carry_out(plan, workspace)
    except OSError as error:
        raise WorkspaceError(
            f"{workspace.root} is not ready: {error}\n"
            "No work is lost. Put that right, and run the command again."
        ) from error


def _follow_move(workspace: Workspace, entry: Entry) -> bool:
    """Bring an exercise's folder along from a lesson that it is no longer in."""
    folder = workspace.root / entry.folder
    if os.path.lexists(folder) or not given.starters(workspace, entry):
        return False
    elsewhere = [
        path
        for path in workspace.root.glob(f"*/{entry.id}/")
        if given.notebooks(workspace, f"{path.parent.name}/{path.parent.name}.ipynb")
    ]
    if len(elsewhere) != 1:
        return False
    folder.parent.mkdir(exist_ok=True)
    elsewhere[0].rename(folder)
    return True


def _carry_out(plan: PendingWrites, workspace: Workspace) -> Update:
    replaced = [path for name in plan.files if (path := workspace.root / name).exists()]
    backup = workspace.back_up(*replaced) if replaced else None
    for key, editions in plan.given_during.items():
        given.record(workspace, key, editions)
    for name, file in plan.files.items():
        if file is None:
            (workspace.root / name).unlink(missing_ok=True)
        else:
            write_whole(workspace.root / name, file.data, file.executable)
    for key, editions in plan.given_after.items():
        given.record(workspace, key, editions)
    return Update(len(plan.files) - len(replaced), plan.actions, backup)
