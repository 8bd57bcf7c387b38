"""Type a command line, as in a terminal, without touching the learner's own project or home."""

import re
from typing import Any

from hookschool.harness import Shell
from hookschool.notebook.display import Shown
from hookschool.notebook.runs import Project, play
from hookschool.render.words import visible

_ON_THE_PATH = 'hookschool() { python3 -m hookschool "$@"; }; exec 2>&1'
_PATIENCE = 120  # for a command that makes runs of its own


def terminal(
    project: Project, line: str, first: int | None = None, since: str = "", **options: Any
) -> Shown:
    """What a line of shell prints in a copy of a project, or the `first` lines of that.

    `since` is a pattern for the line to start at. Unlike a pipe to `grep`, it keeps the exit code.
    The options are those of `play`.
    """
    run = play(project, Shell(f"{_ON_THE_PATH}\n{line}"), **{"patience": _PATIENCE, **options})
    printed = "".join(shell.stdout for shell in run.shells).rstrip().splitlines()
    if start := next((at for at, each in enumerate(printed) if re.match(since, each)), 0):
        printed[:start] = ["…"]
    if first is not None and printed[first:]:
        printed[first:] = ["…"]
    ending = run.trouble or f"(exit code {run.shells[0].exit_code})"
    return Shown(visible("\n".join([f"$ {line}", *printed, ending])))
