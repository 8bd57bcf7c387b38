"""Prove a course's notebooks, and store their outputs."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from hookschool.authoring import kernels
from hookschool.authoring.proof import Proof, Tools, Unproved
from hookschool.course import Course, Entry, UnknownName
from hookschool.course.errors import fault_at
from hookschool.grading.report import REPORT_TYPE
from hookschool.harness import chosen_sandbox, write_tree, write_whole
from hookschool.workspace import lay_out, learners_notebook
from hookschool.workspace.notebooks import (
    Cell,
    Notebook,
    read_notebook,
    serialized,
    source_of,
    target_of,
)

_STORE = "`hookschool course check --store-outputs` stores them afresh."
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_proofs(course: Course, name: str, store: bool = False) -> list[Proof]:
    """For a notebook by its name in a workspace. None for one that the course did not write."""
    if not course.owns(course.material[name]):
        return []
    fresh = Proof(name, "runs in a fresh workspace", partial(_fresh, course, name))
    solved = Proof(name, "passes every check with the solutions", partial(_solved, course, name))
    first = storing_proof(course, name) if store else fresh
    return [first, solved] if _entries(course, name) else [first]


def storing_proof(course: Course, name: str) -> Proof:
    return Proof(name, "runs, and has its outputs stored", partial(_store, course, name))


def is_set(course: Course, entry: Entry) -> None:
    name = course.lesson_of(entry).notebook
    cells = _code_cells(_read(course, name))
    for function in ("task", "check", "hints"):
        call = rf"""(?m)^{function}\(\s*["']{entry.id}["']\s*\)"""
        if not any(re.search(call, source_of(cell)) for cell in cells):
            raise Unproved(f'lessons/{name} needs a cell `{function}("{entry.id}")`.')
    for target in filter(None, map(target_of, cells)):
        folder, _, path = target.partition("/")
        if folder == entry.id and path not in entry.starter:
            raise Unproved(
                f"lessons/{name} has a cell `%%save {target}`, and the starter has no "
                "such file. Add the file, or correct the cell."
            )


def _entries(course: Course, name: str) -> list[Entry]:
    return [entry for entry in course.entries if course.lesson_of(entry).notebook == name]


def _read(course: Course, name: str) -> Notebook:
    path = course.material[name]
    if notebook := read_notebook(path):
        return notebook
    line = 1
    try:
        json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except json.JSONDecodeError as error:
        line = error.lineno
    raise fault_at(path, line, "This is not a readable notebook. Save it from a notebook editor.")


def _code_cells(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _first_line(cell: Cell) -> str:
    return source_of(cell).partition("\n")[0]


@contextmanager
def _workspace(course: Course) -> Iterator[Path]:
    # A learner's folder may have a space and an accent in its name.
    with tempfile.TemporaryDirectory(prefix="hookschool-") as folder:
        yield lay_out(Path(folder, "mes leçons"), course)[0].root


def _expect_checks(course: Course, name: str, notebook: Notebook, wanted: str) -> None:
    outputs = (output for cell in _code_cells(notebook) for output in cell["outputs"])
    forms = (output["data"] for output in outputs if REPORT_TYPE in output.get("data", {}))
    shown = {form[REPORT_TYPE]["id"]: form for form in forms}
    for entry in _entries(course, name):
        if entry.id not in shown:
            raise Unproved(f'No cell ends with `check("{entry.id}")`, so no report is shown.')
    for exercise, form in shown.items():
        if (status := form[REPORT_TYPE]["status"]) != wanted:
            report = "".join(form["text/plain"])
            what = f"`{exercise}` should be {wanted.replace('_', ' ')}.\n{report}"
            raise Unproved(what, "error" if status == "error" else "failed")


def _expect_known_questions(course: Course, notebook: Notebook) -> None:
    for cell in _code_cells(notebook):
        for id in re.findall(r"""(?m)^predict\(\s*["']([^"']*)["']\s*\)""", source_of(cell)):
            try:
                course.find_question(id)
            except UnknownName as error:
                raise Unproved(str(error)) from error


def _expect_no_local_path(notebook: Notebook) -> None:
    for cell in _code_cells(notebook):
        if found := re.search(r"site-packages|/lib/python", json.dumps(cell["outputs"])):
            raise Unproved(
                f"The output of `{_first_line(cell)}` holds a path of this machine "
                f"(`{found[0]}`), so it would differ on another."
            )


def _run_all(course: Course, name: str, tools: Tools, solved: bool = False) -> Notebook:
    """Run a learner's copy from top to bottom."""
    _expect_known_questions(course, _read(course, name))
    with _workspace(course) as root:
        if solved:
            for entry in _entries(course, name):
                write_tree(root / entry.folder, entry.solution)
        notebook = kernels.execute(root / name, tools.stopping)
    _expect_checks(course, name, notebook, "passed" if solved else "not_started")
    return notebook


def _fresh(course: Course, name: str, tools: Tools) -> None:
    """A notebook that holds outputs has to give the same ones."""
    notebook = _read(course, name)
    if not any(cell.get("execution_count") for cell in _code_cells(notebook)):
        _run_all(course, name, tools)
        return
    _expect_known_questions(course, notebook)
    current = _code_cells(learners_notebook(course, name))
    for cell, filled in zip(_code_cells(notebook), current, strict=True):
        # nbval would pass a cell that was never run.
        if not cell.get("execution_count") or source_of(cell) != source_of(filled):
            raise Unproved(f"Its outputs are older than the cell `{_first_line(cell)}`. {_STORE}")
        tags = cell.get("metadata", {}).get("tags", [])
        if "needs-bubblewrap" in tags and not chosen_sandbox().sandbox.can_mount:
            tags.append("nbval-ignore-output")
    with _workspace(course) as root:
        (root / name).write_bytes(serialized(notebook))
        found = kernels.differences(root / name, course.root / "tests/nbval.cfg", tools.stopping)
    if found:
        raise Unproved(f"{found}\nIf the new outputs are right, {_STORE}")
    _expect_checks(course, name, notebook, "not_started")
    _expect_no_local_path(notebook)


def _solved(course: Course, name: str, tools: Tools) -> None:
    _run_all(course, name, tools, solved=True)


def _store(course: Course, name: str, tools: Tools) -> None:
    path = course.material[name]
    before = path.read_bytes()
    notebook = _run_all(course, name, tools)
    _expect_no_local_path(notebook)
    notebook.update(metadata=_METADATA, nbformat_minor=5)
    for number, cell in enumerate(notebook["cells"]):
        cell["id"] = f"cell-{number}"
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(_WIDGET_VIEW, None)  # it means nothing without its kernel
    if path.read_bytes() != before:
        raise Unproved("It was edited while it ran, so it is left as it is. Try again.", "error")
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)  # as Jupyter does
    write_whole(path, f"{text}\n".encode())
