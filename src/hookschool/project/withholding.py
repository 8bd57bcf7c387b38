"""Read a real project's settings without their secrets."""

import os
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from hookschool.knowledge.secret_values import without_secrets


def read_without_secrets(path: Path, root: Path) -> bytes:
    """`root` is the project, whose repository says which values are shared already."""
    return without_secrets(str(path), path.read_bytes(), cache(lambda: _in_git(path, root)))


def _in_git(path: Path, root: Path) -> bytes:
    """As it was last added, so that a secret typed into a tracked file is still withheld."""
    name = os.path.relpath(os.path.realpath(path), root)
    command = ["git", "-c", "core.fsmonitor=false", "cat-file", "blob", f":./{name}"]
    with suppress(OSError):
        # The home has `safe.directory`, which a CI job's checkout may need.
        env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        return subprocess.run(command, cwd=root, env=env, capture_output=True).stdout
    return b""
