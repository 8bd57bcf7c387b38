"""What the lessons import. Importing it in a kernel also sets up the `%%save` cell magic."""

from typing import Any

from hookschool.harness import (
    ApiError,
    Call,
    Judge,
    Prompt,
    Restart,
    Say,
    Service,
    Shell,
    Stall,
    User,
    bash,
    change_settings,
    edit,
    hook_settings,
    read,
    subagent,
    write,
)
from hookschool.notebook.bench import bench
from hookschool.notebook.budget import budget_chart
from hookschool.notebook.debugging import log_lines
from hookschool.notebook.events import event_explorer
from hookschool.notebook.exercises import check, progress, reset, solution, task
from hookschool.notebook.hand_in import submit_button
from hookschool.notebook.joining import join_board
from hookschool.notebook.kernel import install
from hookschool.notebook.layers import layer_explorer, play_managed
from hookschool.notebook.practice import practice
from hookschool.notebook.prompts import hints, predict
from hookschool.notebook.runs import payload_of, pipe, play, show
from hookschool.notebook.self_check import self_check
from hookschool.notebook.terminal import terminal

__all__ = [
    "ApiError",
    "Call",
    "Judge",
    "Prompt",
    "Restart",
    "Say",
    "Service",
    "Shell",
    "Stall",
    "User",
    "bash",
    "bench",
    "budget_chart",
    "change_settings",
    "check",
    "edit",
    "event_explorer",
    "hints",
    "hook_settings",
    "join_board",
    "layer_explorer",
    "log_lines",
    "payload_of",
    "pipe",
    "play",
    "play_managed",
    "practice",
    "predict",
    "progress",
    "read",
    "reset",
    "self_check",
    "show",
    "solution",
    "subagent",
    "submit_button",
    "task",
    "terminal",
    "write",
]

# Hints and docs send a learner to these in any lesson, whatever its first cell imports.
install(everywhere=[reset, show, solution])


def load_ipython_extension(shell: Any) -> None:
    """The course's server starts each kernel with this, as if a lesson's first cell had run."""
    shell.push({name: globals()[name] for name in __all__})
