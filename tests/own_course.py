"""A small course that tests can release again and again, and a learner's notebook in it."""

import json
import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hookschool.course import load_course
from hookschool.harness import overlay, write_tree
from support import COURSE


def release(
    folder,
    starter,
    cells,
    *,
    lesson="01_one",
    exercise="guard",
    name="mine",
    other=None,
    grader=None,
):
    """Write the course afresh. A cell that starts with `# ` is Markdown. `grader` is Python."""
    shutil.rmtree(folder, ignore_errors=True)
    borrowed = COURSE.find("no_push").grader_path.read_text()
    files = {
        "course.toml": f'id = "{name}"\ntitle = "Mine"\nformat = 1\n'
        f'[[part]]\ntitle = "All"\nlessons = ["{lesson}"]\n',
        f"lessons/{lesson}/lesson.toml": 'title = "One"\nsummary = "One."\nminutes = 5\n'
        f'exercises = ["{exercise}"]\n',
        "lessons/start.ipynb": _notebook(["# Welcome"]),
        "lessons/released.json": (COURSE.root / "lessons/released.json").read_text(),
        f"lessons/{lesson}/{lesson}.ipynb": _notebook(cells),
        f"graders/{lesson}/{exercise}.{'py' if grader else 'toml'}": grader or borrowed,
        f"solutions/{lesson}/{exercise}/hook.sh": "solved\n",
        **{f"lessons/{lesson}/{exercise}/{path}": text for path, text in starter.items()},
        **{f"lessons/{lesson}/{path}": text for path, text in (other or {}).items()},
    }
    write_tree(folder, overlay({}, files))
    return load_course(folder)


def _cell(source):
    return new_markdown_cell(source) if source.startswith("# ") else new_code_cell(source)


def _notebook(sources):
    cells = [_cell(source) | {"id": f"cell-{number}"} for number, source in enumerate(sources)]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return json.dumps({**new_notebook(metadata={"kernelspec": kernel}), "cells": cells})


def sources(path):
    notebook = json.loads(path.read_bytes())
    ids = [cell["id"] for cell in notebook["cells"]]
    assert len(set(ids)) == len(ids)
    nbformat.validate(notebook)
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def edit_cell(path, start, source, *, below=False):
    """Replace the cell that starts so, or add one below it, and save the notebook."""
    notebook = json.loads(path.read_bytes())
    cells = notebook["cells"]
    place = next(n for n, cell in enumerate(cells) if "".join(cell["source"]).startswith(start))
    if below:
        cells.insert(place + 1, _cell(source))
    else:
        cells[place]["source"] = source
    path.write_text(json.dumps(notebook))


def backed_up(workspace):
    return [path.read_text() for path in workspace.backups.rglob("*") if path.is_file()]
