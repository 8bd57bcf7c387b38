"""Say what to run when a cell needs a name that the kernel does not have."""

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
    folder = Path.cwd()
    notebook = read_notebook(folder / f"{folder.name}.ipynb") or {"cells": []}
    above = takewhile(lambda cell: cell.get("id", "") != cell_id(), notebook["cells"])
    sources = [source_of(cell) for cell in above if cell["cell_type"] == "code"]
    if makers := [source for source in sources if _defines(source, name)]:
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


def _defines(source: str, name: str) -> bool:
    try:
        return symtable.symtable(source, "cell", "exec").lookup(name).is_local()
    except (KeyError, SyntaxError, ValueError):  # it lacks the name, or is a %%save cell
        return False
