"""A shell that runs nothing, so that a Bash call can meet every hook and rule and do no harm."""

import subprocess
from pathlib import Path
from typing import Any

from hookschool.harness.files import write_whole

SHELL_VARIABLE = "CLAUDE_CODE_SHELL"


def dry_shell_settings(folder: Path) -> dict[str, Any]:
    """For the --settings layer, which a project's own `env` cannot override."""
    shell = folder / "bash"  # Claude Code accepts no other name
    write_whole(shell, b"#!/bin/sh\n", executable=True)
    # If it cannot be started, Claude Code falls back on a real one. So the run ends here instead.
    subprocess.run([shell], check=True)
    return {"env": {SHELL_VARIABLE: str(shell)}}
