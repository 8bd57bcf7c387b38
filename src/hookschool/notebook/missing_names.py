"""When a cell needs a name from a cell above: run that one, or say which to run."""

import builtins
import re
import symtable
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from hookschool.notebook.running_cell import cell_id
from hookschool.workspace import Workspace
from hookschool.workspace.notebooks import read_notebook, source_of


def run_cells_needed(shell: Any, source: str) -> None:
    """Only the lesson's own. A cell that the learner wrote or edited could do anything."""
    here = Workspace.if_any() if _missing(shell, source) else None
    if here is None:
        return
    path = _notebook_path()
    original = here.course.material.get(f"{path.parent.name}/{path.name}")
    lessons_own = _sources(original) if original else []

    def supply(source: str, above: list[str]) -> None:
        for name in _missing(shell, source):
            at = _maker_of(name, above)
            if name not in shell.user_ns and at is not None and above[at] in lessons_own:
                supply(above[at], above[:at])
                with capture_output():
                    shell.run_cell(above[at], silent=True)
                if name in shell.user_ns:
                    print(f"(The cell above that makes `{name}` was run first.)")

    supply(source, _sources(path, before=cell_id()))


def advice_for(name: str) -> str | None:
    """None if the course knows no more than Python's own message says."""
    here = Workspace.if_any()
    if here is None:
        return None
    above = _sources(_notebook_path(), before=cell_id())
    if (at := _maker_of(name, above)) is not None:
        lines = above[at].splitlines()
        line = next((each for each in lines if name in re.findall(r"\w+", each)), lines[0])
        return (
            f"`{name}` comes from a cell above, which this kernel has not run.\n"
            f"Run the cell with this line first:\n\n    {line.strip()}\n\n"
            "Or choose Run > Run All Above Selected Cell."
        )
    if any(name == entry.id for entry in (*here.course.entries, *here.course.practice)):
        return f'An exercise\'s name goes in quotes: "{name}".'
    return None


def _notebook_path() -> Path:
    return Path.cwd() / f"{Path.cwd().name}.ipynb"


def _sources(path: Path, before: object = None) -> list[str]:
    notebook = read_notebook(path) or {"cells": []}
    cells = takewhile(lambda cell: cell.get("id", "") != before, notebook["cells"])
    return [source_of(cell) for cell in cells if cell["cell_type"] == "code"]


def _maker_of(name: str, sources: list[str]) -> int | None:
    return max((at for at, each in enumerate(sources) if name in _made_by(each)), default=None)


def _missing(shell: Any, source: str) -> list[str]:
    return sorted({*_used_in(_table(source))} - {*_made_by(source), *shell.user_ns, *dir(builtins)})


def _made_by(source: str) -> list[str]:
    return [each.get_name() for each in _table(source).get_symbols() if each.is_local()]


def _used_in(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global())
    for inner in table.get_children():
        yield from _used_in(inner)


def _table(source: str) -> symtable.SymbolTable:
    try:
        return symtable.symtable(source, "cell", "exec")
    except (SyntaxError, ValueError):  # such as a %%save cell
        return _table("")
