"""Plan the files of a lesson's demos, which exist in the course only as `%%save` cells."""

import os

from hookschool.harness import File
from hookschool.workspace.folder import Workspace
from hookschool.workspace.notebooks import (
    body_of,
    learners_notebook,
    save_source,
    source_digest,
    target_of,
)
from hookschool.workspace.plan import PendingWrites


def plan_demos(plan: PendingWrites, workspace: Workspace, notebook: str) -> None:
    """After the notebook's own plan. A file that was edited stays."""
    course = workspace.course
    exercises = tuple(f"{entry.folder}/" for entry in course.with_starters)
    released = {digest for edition in plan.given_during[notebook] for digest in edition}
    demos: dict[str, str] = {}
    for cell in learners_notebook(course, notebook)["cells"]:
        if target := target_of(cell):
            demos.setdefault(target, body_of(cell))
    for target, text in demos.items():
        name = os.path.normpath(os.path.join(os.path.dirname(notebook), target))
        if name.startswith(("../", "/", *exercises)) or name in course.material:
            continue
        path = workspace.root / name
        file = File(f"{text}\n".encode(), executable=text.startswith("#!"))
        if not os.path.lexists(path):
            if not any(parent.is_file() for parent in path.parents):
                plan.files[name] = file
        elif path.is_file() and (found := File(path.read_bytes())).data != file.data:
            is_unedited = source_digest(save_source(target, found.text)) in released
            if is_unedited and notebook in plan.files:
                plan.files[name] = file
                plan.actions[name] = "updated"
