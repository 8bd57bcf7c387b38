"""When a cell needs a name from a cell above, say which cell to run."""

import re
import symtable
from itertools import takewhile
from pathlib import Path

from hookschool.notebook.running_cell import cell_id
from hookschool.workspace import Workspace
from hookschool.workspace.notebooks import read_notebook, source_of


def advice_for(name: str) -> str | None:
    """None if the course knows no more than Python's own message says."""
    here = Workspace.if_any()
    if here is None:
        return None
    if makers := [source for source in _sources_above() if name in _made_by(source)]:
        lines = makers[-1].splitlines()
        line = next((each for each in lines if name in re.findall(r"\w+", each)), lines[0])
        return (
            f"`{name}` comes from a cell above, which this kernel has not run.\n"
            f"Run the cell with this line first:\n\n    {line.strip()}\n\n"
            "Or choose Run > Run All Above Selected Cell."
        )
    if any(name == entry.id for entry in (*here.course.entries, *here.course.practice)):
        return f'An exercise\'s name goes in quotes: "{name}".'
    return None


def _sources_above() -> list[str]:
    notebook = read_notebook(Path.cwd() / f"{Path.cwd().name}.ipynb") or {"cells": []}
    cells = takewhile(lambda cell: cell.get("id", "") != cell_id(), notebook["cells"])
    return [source_of(cell) for cell in cells if cell["cell_type"] == "code"]


def _made_by(source: str) -> list[str]:
    try:
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    except (SyntaxError, ValueError):  # such as a %%save cell
        return []
    return [each.get_name() for each in symbols if each.is_local()]
