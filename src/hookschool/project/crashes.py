"""Crashes that Claude Code does not report, since they end in exit 2 or in exit 0."""

import re

from hookschool.harness import HookRun
from hookschool.project.project import Project

# What shells and Python say when they give up. They exit 2, which Claude Code reads as a block.
_GAVE_UP = re.compile(
    r"^.*(: (line )?\d+: ([Ss]yntax error|unexpected EOF|[Cc]an(not|'t) open|Illegal |Bad subst"
    r"|set: |.*parameter not set|cannot create)|can't open file|^error: Failed to spawn).*$",
    re.MULTILINE,
)


def crash_behind_block(project: Project, hook: HookRun) -> str | None:
    """The error, if a hook's exit 2 was a crash and not a decision."""
    found = _GAVE_UP.search(hook.stderr) if hook.exit_code == 2 else None
    return found[0] if found else None
