"""Claude Code's debug log, cut down to what it says about your hooks."""

from hookschool.harness import Run
from hookschool.notebook.display import Shown
from hookschool.render.words import visible


def log_lines(run: Run) -> Shown:
    """The entries about hooks, without those about the one that records payloads."""
    return Shown(visible("\n".join(run.hook_log)) or "The log mentions no hook of yours.")
