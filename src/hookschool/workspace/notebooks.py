"""Read notebooks and their `%%save` cells, and make a learner's copy of one."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from hookschool.course import Course, CourseError, Homework
from hookschool.course.editions import NotebookEdition, digest
from hookschool.workspace.homework_notebook import homework_notebook

Notebook = dict[str, Any]
Cell = dict[str, Any]

# In a `%%save` cell's metadata, from Lab: its source when it last agreed with its file.
AGREED = "hookschool_agreed"


def read_notebook(path: Path) -> Notebook | None:
    """None if it is missing, cut off or not a notebook."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        edition_of(notebook)
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None
    return notebook


def serialized(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # an output may hold half a character


def plain(text: str) -> str:
    """Text without the differences that editors make on their own."""
    return text.replace("\r\n", "\n").rstrip()


def source_of(cell: Cell) -> str:
    return plain("".join(cell["source"]))


def cell_target(source: str) -> str | None:
    found = re.match(r"\s*%%save +(\S.*)", source)
    return found[1].strip() if found else None


def target_of(cell: Cell) -> str | None:
    """The file that a cell saves, from its notebook's folder."""
    target = cell_target(source_of(cell)) if cell["cell_type"] == "code" else None
    return str(PurePosixPath(target)) if target else None


def body_of(cell: Cell) -> str:
    return source_of(cell).lstrip().partition("\n")[2]


def save_source(target: str, body: str) -> str:
    return plain(f"%%save {target}\n{body}")


def source_digest(source: str) -> str:
    return digest(source.encode(errors="replace"))


def cell_digest(cell: Cell) -> str:
    target = target_of(cell)
    return source_digest(save_source(target, body_of(cell)) if target else source_of(cell))


def edition_of(notebook: Notebook) -> NotebookEdition:
    return [cell_digest(cell) for cell in notebook["cells"]]


def stamp(edition: NotebookEdition) -> str:
    """What a learner's copy carries, to say which edition it began as."""
    return digest(" ".join(edition).encode())


def notebook_names(course: Course) -> list[str]:
    """The start page and the lessons' notebooks, by their names in a workspace."""
    return [name for name in course.material if name.endswith(".ipynb") and name.count("/") < 2]


def fill_save_cells(course: Course, name: str, notebook: Notebook) -> None:
    """Put the starter's text into each `%%save EXERCISE/FILE` cell of the notebook `name`."""
    entries = {e.id: e for e in course.with_starters if e.lesson_id == name.partition("/")[0]}
    for cell in notebook["cells"]:
        target = target_of(cell) or ""
        exercise, _, file = target.partition("/")
        if exercise in entries and file in entries[exercise].starter:
            cell["source"] = save_source(target, entries[exercise].starter[file].text)


def learners_notebook(course: Course, name: str) -> Notebook:
    """The notebook `name` as a workspace gets it: starters filled in, and outputs left out."""
    path = course.material[name]
    notebook = homework_notebook(course) if isinstance(course, Homework) else read_notebook(path)
    if notebook is None:
        raise CourseError(f"{path} is missing, or is not a readable notebook.")
    fill_save_cells(course, name, notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":  # stored outputs would give the predictions away
            cell.update(outputs=[], execution_count=None)
    notebook.setdefault("metadata", {})["hookschool"] = {"edition": stamp(edition_of(notebook))}
    return notebook
