"""The workspaces that `start` has opened for this user, so that none is left behind unnoticed."""

import json
from contextlib import suppress
from pathlib import Path

import typer

from hookschool.harness import write_whole
from hookschool.workspace.marker import MARKER

FORMAT_VERSION = 1
MOST = 5


def _file() -> Path:
    return Path(typer.get_app_dir("hookschool"), "recent.json")


def recent_workspaces() -> list[Path]:
    """Those that still exist, the last one opened first."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(_file().read_bytes())
        if stored["format"] == FORMAT_VERSION:
            return [root for root in map(Path, stored["workspaces"]) if (root / MARKER).is_file()]
    return []


def note_opened(root: Path) -> None:
    roots = list(dict.fromkeys([root, *recent_workspaces()]))[:MOST]
    stored = {"format": FORMAT_VERSION, "workspaces": list(map(str, roots))}
    with suppress(OSError):  # the course opens even from a read-only home
        write_whole(_file(), json.dumps(stored).encode())
