"""The bubblewrap sandbox for other people's code, and for showing the managed layer."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from hookschool.harness.system.jail_view import view_options

DISK_BYTES = 128 * 2**20


def jail_command(managed_file: Path | None = None) -> list[str]:
    """The words to put before a command to run it in the sandbox."""
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    words += ["--new-session", "--clearenv", "--cap-drop", "ALL", "--as-pid-1"]
    words += ["--unshare-user", "--disable-userns"]  # or it could mount a disk of its own
    words += ["--proc", "/proc", "--dev", "/dev", "--size", str(DISK_BYTES), "--tmpfs", "/tmp"]
    words += view_options()
    if managed_file:
        words += ["--ro-bind", str(managed_file), "/etc/claude-code/managed-settings.json"]
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--"]


def read_only_command(folders: Iterable[str]) -> list[str]:
    """Words that run a command on this machine as it is, but unable to change these folders.

    Empty where bubblewrap does not work.
    """
    if jail_problem():
        return []
    words = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
    for folder in folders:
        if os.path.isdir(folder) and not Path("/tmp").is_relative_to(folder):  # runs happen there
            words += ["--ro-bind", folder, folder]
    return [*words, "--"]


def write_managed(folder: Path, settings: Mapping[str, Any]) -> Path:
    path = folder / "managed-settings.json"
    path.write_text(json.dumps(settings))
    return path


@cache
def jail_problem() -> str | None:
    """Why bubblewrap cannot be used on this machine, or None if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    trial = subprocess.run(
        [*jail_command(), "/bin/true"], capture_output=True, env={"PATH": os.defpath}, check=False
    )
    if trial.returncode:
        return f"bubblewrap does not start here: {trial.stderr.decode(errors='replace').strip()}"
    return None
