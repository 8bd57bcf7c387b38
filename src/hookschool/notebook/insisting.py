"""Tell a cell that was run twice in a row, on purpose, from one that Run All came across."""

from typing import Any

from IPython.core.getipython import get_ipython

from hookschool.notebook.running_cell import cell_id

# What a cell asked for in vain, and the kernel's count of executions at the time.
_declined: dict[object, int] = {}


def decline(request: object) -> None:
    shell: Any = get_ipython()
    if shell is not None:
        _declined[cell_id(), request] = shell.execution_count


def is_insisted_on(request: object) -> bool:
    """Whether this cell asked for the same in the execution just before, and was declined."""
    shell: Any = get_ipython()
    if shell is None:  # a script is not run by accident
        return True
    return bool(_declined.pop((cell_id(), request), None) == shell.execution_count - 1)
