"""Plan how a notebook comes up to date: the course's new cells, with the learner's among them."""

import os

from hookschool.harness import File
from hookschool.workspace import given
from hookschool.workspace.folder import Workspace
from hookschool.workspace.notebooks import (
    AGREED,
    Cell,
    Notebook,
    cell_digest,
    edition_of,
    learners_notebook,
    read_notebook,
    serialized,
    source_digest,
    source_of,
    stamp,
    target_of,
)
from hookschool.workspace.plan import PendingWrites


def plan_notebook(plan: PendingWrites, workspace: Workspace, name: str) -> None:
    path = workspace.root / name
    new = learners_notebook(workspace.course, name)
    editions = [*given.notebooks(workspace, name), edition_of(new)]
    plan.given_during[name] = editions
    if old := read_notebook(path):
        # The notebook itself says what it began as, so a stale copy is upgraded in its turn.
        began_as = old.get("metadata", {}).get("hookschool", {}).get("edition", stamp(editions[0]))
        if began_as == stamp(editions[-1]):
            return
        known = {digest for edition in editions for digest in edition}
        own = [cell for cell in old["cells"] if source_of(cell) and cell_digest(cell) not in known]
        new["cells"] = _merged(old, new, own)
        plan.actions[name] = "carried_over" if own else "updated"
    elif os.path.lexists(path):
        plan.actions[name] = "mended"
    plan.files[name] = File(serialized(new))


def _merged(old: Notebook, new: Notebook, own: list[Cell]) -> list[Cell]:
    """A file's cell takes its new cell's place. Any other follows the last one that both share."""
    targets = [target_of(cell) for cell in new["cells"]]

    def identity(cell: Cell) -> str:
        target = target_of(cell)
        return target if target and targets.count(target) == 1 else cell_digest(cell)

    groups = [[cell] for cell in new["cells"]] or [[]]
    unmatched = {place: identity(cell) for place, cell in enumerate(new["cells"])}
    # With nothing shared above it, a cell goes below the imports.
    anchor = next((p for p, cell in enumerate(new["cells"]) if cell["cell_type"] == "code"), 0)
    for cell in old["cells"]:
        wanted = identity(cell)
        place = next((place for place, each in unmatched.items() if each == wanted), None)
        if place is not None:
            del unmatched[place]
            anchor = place
            fresh = groups[place][0]
            if cell in own or cell_digest(cell) == cell_digest(fresh):
                kept = cell.keys() & fresh.keys() & {"source", "outputs", "execution_count"}
                groups[place][0] = fresh | {key: cell[key] for key in kept}
                if agreed := cell.get("metadata", {}).get(AGREED):
                    groups[place][0]["metadata"] = {**fresh.get("metadata", {}), AGREED: agreed}
        elif cell in own:
            groups[anchor].append(_carried(cell))
    cells = [cell for group in groups for cell in group]
    return _with_ids(cells, has_ids=new.get("nbformat_minor", 0) >= 5)


def _carried(cell: Cell) -> Cell:
    carried = {key: value for key, value in cell.items() if key != "id"}
    if cell["cell_type"] == "code":
        # It may use a name that the new lesson does not define. With this tag, Run All goes on.
        metadata = cell.get("metadata", {})
        tags = sorted({*metadata.get("tags", []), "raises-exception"})
        carried["metadata"] = {**metadata, "tags": tags}
    return carried


def _with_ids(cells: list[Cell], has_ids: bool) -> list[Cell]:
    if not has_ids:
        return cells
    return [{"id": source_digest(f"{n} {source_of(cell)}"), **cell} for n, cell in enumerate(cells)]
