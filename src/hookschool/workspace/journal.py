"""What a learner did and when: one JSON object a line, only ever appended to."""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from hookschool.workspace.folder import MEMBERSHIP, Workspace

JOURNAL = ".hookschool/journal.jsonl"
FORMAT_VERSION = 1


def append(workspace: Workspace, kind: str, **fields: object) -> None:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    line = json.dumps({"format": FORMAT_VERSION, "time": time, "kind": kind, **fields})
    # One write in append mode never mixes with another's. The newline comes first, so that a line
    # which was cut off cannot spoil the next.
    with open(workspace.root / JOURNAL, "ab", buffering=0) as journal:
        journal.write(f"\n{line}".encode())
    tell_board(workspace)


def tell_board(workspace: Workspace) -> None:
    """It never waits for one, and without a membership it imports and starts nothing."""
    if os.path.exists(workspace.root / MEMBERSHIP):
        from hookschool.workspace.membership import wake_sender

        wake_sender(workspace.root)


def read(workspace: Workspace) -> list[dict[str, Any]]:
    """Oldest first, without lines that were cut off or are of another format."""
    path = workspace.root / JOURNAL
    events = []
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        with suppress(ValueError, LookupError, TypeError):
            event = json.loads(line)
            if event["format"] == FORMAT_VERSION:
                events.append(event)
    return events
