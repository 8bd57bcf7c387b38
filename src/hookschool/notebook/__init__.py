"""What the lessons import. Importing it in a kernel also sets up the `%%save` cell magic."""

from hookschool.harness import (
    Call,
    Judge,
    Prompt,
    Restart,
    Say,
    Service,
    Shell,
    bash,
    edit,
    hook_settings,
    read,
    subagent,
    write,
)
from hookschool.notebook.exercises import check, progress, reset, solution, task
from hookschool.notebook.kernel import install
from hookschool.notebook.prompts import hints, predict
from hookschool.notebook.runs import payload_of, pipe, play, show

__all__ = [
    "Call",
    "Judge",
    "Prompt",
    "Restart",
    "Say",
    "Service",
    "Shell",
    "bash",
    "check",
    "edit",
    "hints",
    "hook_settings",
    "payload_of",
    "pipe",
    "play",
    "predict",
    "progress",
    "read",
    "reset",
    "show",
    "solution",
    "subagent",
    "task",
    "write",
]

# Hints and docs send a learner to these in any lesson, whatever its first cell imports.
install(everywhere=[reset, show, solution])
