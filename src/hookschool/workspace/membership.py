"""The file that says which board a workspace has joined, and the sender that it calls for."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from hookschool.harness import locked, write_whole
from hookschool.workspace.errors import WorkspaceError
from hookschool.workspace.folder import MEMBERSHIP

FORMAT_VERSION = 1

# `removed`: by the host. `lapsed`: the board was out of reach for days.
State = Literal["joining", "joined", "leaving", "left", "removed", "lapsed"]


@dataclass(frozen=True)
class Membership:
    address: str
    name: str
    token: str
    state: State
    reached_at: float  # when the board last answered, or else when joining began
    notice: int = 1  # the edition of "what is sent" under which the learner joined

    @property
    def needs_sender(self) -> bool:
        return self.state in ("joining", "joined", "leaving")

    @property
    def unreached_for(self) -> float:
        return time.time() - self.reached_at


def read(root: Path) -> Membership | None:
    """None in a copy of the workspace, whose owner never joined and must not write as another."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads((root / MEMBERSHIP).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise WorkspaceError(
                f"A newer hookschool wrote {root / MEMBERSHIP}. Upgrade to use it."
            )
        # A move keeps the inode, and a disk that is mounted again keeps the path.
        if stored["root"] == str(root) or stored["inode"] == root.stat().st_ino:
            return Membership(**stored["membership"], notice=stored.get("notice", 1))
    return None


def write(root: Path, membership: Membership) -> None:
    place = {"root": str(root), "inode": root.stat().st_ino}
    fields = asdict(membership)
    notice = fields.pop("notice")  # kept apart, where 0.2.0 passes over it
    stored = {"format": FORMAT_VERSION, **place, "notice": notice, "membership": fields}
    write_whole(root / MEMBERSHIP, json.dumps(stored).encode() + b"\n")
    _keep_private(root / MEMBERSHIP, 0o600)


def _keep_private(path: Path, mode: int) -> None:
    with suppress(PermissionError):  # not every disk has modes
        path.chmod(mode)


@contextmanager
def changing(root: Path) -> Iterator[Membership | None]:
    """One at a time, so that nothing is sent after a learner has left. A check never waits here."""
    folder = (root / MEMBERSHIP).parent
    folder.mkdir(exist_ok=True)
    _keep_private(folder, 0o700)
    with locked(folder / "membership.lock"):
        yield read(root)


def wake_sender(root: Path) -> None:
    """Start the workspace's sender unless it is running. It inherits the lock that says so."""
    with suppress(OSError, WorkspaceError):
        membership = read(root)
        if membership is None or not membership.needs_sender:
            return
        with locked((root / MEMBERSHIP).with_name("sender.lock"), wait=False) as lock:
            sender = [sys.executable, "-Pm", "hookschool.board.learner.sender", root, str(lock)]
            # The shell returns at once, so that the sender is no child of a check or a kernel.
            subprocess.run(
                ["/bin/sh", "-c", '"$@" &', "sh", *map(str, sender)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,
                pass_fds=[lock],
                start_new_session=True,
                check=False,
            )
