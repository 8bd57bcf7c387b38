"""Claude Code's debug log, cut down to what it says about your hooks."""

import re

from hookschool.harness import Run
from hookschool.harness.evidence.hook_log import debug_entries
from hookschool.harness.worker.observer import MARK
from hookschool.notebook.display import Shown
from hookschool.render.words import visible

_ABOUT_A_HOOK = re.compile(r"Hooks: [A-Z]|Hook ")


def log_lines(run: Run) -> Shown:
    """The entries about hooks, without those about the one that records payloads."""
    entries = [text for _, text in debug_entries(run.debug_log) if _ABOUT_A_HOOK.match(text)]
    kept, ours = [], False
    for entry in entries:
        # A handler's entries follow the one that names it.
        ours = MARK in entry if entry.startswith("Hooks: ") else ours
        if not ours and MARK not in entry:
            kept.append(entry)
    return Shown(visible("\n".join(kept)) or "The log mentions no hook of yours.")
