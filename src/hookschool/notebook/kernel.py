"""Teach a running kernel the `%%save` magic, and how to show runs, reports and our errors."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from hookschool.errors import ExplainedError
from hookschool.grading import Report
from hookschool.grading.report import REPORT_TYPE
from hookschool.harness import Run
from hookschool.notebook.insisting import decline, is_insisted_on
from hookschool.notebook.missing_names import advice_for
from hookschool.notebook.running_cell import cell_id, is_watched, page_id
from hookschool.render.html import report_html, timeline_html
from hookschool.render.text import report_text, timeline_text
from hookschool.render.words import WAITING
from hookschool.workspace import Workspace, WorkspaceError, save_cell

# What each cell of each page last saved.
_saved: dict[object, str] = {}


def _save(line: str, cell: str) -> None:
    """Write the rest of the cell to the file named on its first line."""
    if not line.strip():
        raise WorkspaceError("Name the file on the first line: %%save folder/file")
    request = ("save", line, cell)
    origin = (page_id(), cell_id(), line)
    saving = save_cell(
        Workspace.find(),
        Path(line.strip()),
        cell,
        insist=is_insisted_on(request),
        edited_from=_saved.get(origin),
    )
    if saving.kind != "saved":
        decline(request)
    elif cell_id() is not None:
        _saved[origin] = cell
    if saving.kind == "restarted":
        shell: Any = get_ipython()
        shell.set_next_input(f"%%save {line}\n{saving.starter}", replace=True)
    print(saving.message)


def _run_forms(run: Run) -> dict[str, Any]:
    return {"text/plain": timeline_text(run), "text/html": timeline_html(run)}


def _report_forms(report: Report) -> dict[str, Any]:
    return {
        "text/plain": report_text(report),
        "text/html": report_html(report),
        REPORT_TYPE: {"id": report.id, "status": report.status},
    }


def _explain(
    shell: Any, kind: object, error: Exception, trace: object, tb_offset: int | None = None
) -> None:
    words = str(error) if isinstance(error, ExplainedError) else None
    if isinstance(error, NameError) and error.name:
        words = advice_for(error.name)
    if words is None:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
    else:
        print(words, file=sys.stderr)


@contextmanager
def waiting_notice() -> Iterator[Callable[[], None] | None]:
    """Gives a function that shows the notice, which lasts until the block ends.

    Only for a person: in a notebook that a program runs, it would vary the stored outputs.
    """
    shown: list[Any] = []

    def show_notice() -> None:
        shown.append(display({"text/plain": WAITING}, raw=True, display_id=True))

    try:
        yield show_notice if is_watched() else None
    finally:
        for notice in shown:
            notice.update({"text/plain": ""}, raw=True)


def install(everywhere: Sequence[Callable[..., object]]) -> None:
    shell: Any = get_ipython()
    if shell is None:
        return
    for function in everywhere:
        shell.user_ns.setdefault(function.__name__, function)
    shell.register_magic_function(_save, "cell", "save")
    shell.display_formatter.mimebundle_formatter.for_type(Run, _run_forms)
    shell.display_formatter.mimebundle_formatter.for_type(Report, _report_forms)
    shell.set_custom_exc((ExplainedError, NameError), _explain)
