"""Teach a running kernel the `%%save` magic, and how to show runs, reports and our errors."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from hookschool.errors import ExplainedError
from hookschool.grading import Report
from hookschool.grading.report import REPORT_TYPE
from hookschool.harness import Run
from hookschool.notebook.missing_names import advice_for
from hookschool.notebook.running_cell import is_watched
from hookschool.notebook.saving import save
from hookschool.notebook.stamped import verdict_html
from hookschool.render.html import timeline_html
from hookschool.render.text import report_text, timeline_text
from hookschool.render.words import WAITING


def _run_forms(run: Run) -> dict[str, Any]:
    return {"text/plain": timeline_text(run), "text/html": timeline_html(run)}


def _report_forms(report: Report) -> dict[str, Any]:
    return {
        "text/plain": report_text(report),
        "text/html": verdict_html(report),
        REPORT_TYPE: {"id": report.id, "status": report.status},
    }


def _explain(
    shell: Any, kind: object, error: BaseException, trace: object, tb_offset: int | None = None
) -> None:
    words = str(error) if isinstance(error, ExplainedError) else None
    if isinstance(error, NameError) and error.name:
        words = advice_for(error.name)
    if isinstance(error, KeyboardInterrupt):
        words = "Interrupted. Run the cell again when you are ready."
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
    shell.register_magic_function(save, "cell", "save")
    shell.display_formatter.mimebundle_formatter.for_type(Run, _run_forms)
    shell.display_formatter.mimebundle_formatter.for_type(Report, _report_forms)
    shell.set_custom_exc((ExplainedError, NameError, KeyboardInterrupt), _explain)
