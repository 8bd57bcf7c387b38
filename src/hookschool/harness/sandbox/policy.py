"""What a run may read, write and reach."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Mount:
    """`source` appears at `target`.

    A `copy` stands for all of the real folder, and a `cover` hides it. An `overlay` shows the real
    files under those in `source`, where the writes land.
    """

    kind: Literal["copy", "cover", "read_only", "overlay"]
    source: Path
    target: Path
    work: Path | None = None  # an overlay's empty folder, on the same disk as `source`


@dataclass(frozen=True)
class Policy:
    """With no more than the defaults, this is the policy for an answer.

    Every run may read the system and Python, write to its own temporary folder, and connect to the
    servers that it started. None may signal a process outside it.
    """

    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()  # inside something readable; the deepest of the two wins
    writable: tuple[Path, ...] = ()
    mounts: tuple[Mount, ...] = ()  # only for a sandbox that `can_mount`
    ports: tuple[int, ...] = ()  # of services on this machine
    network: bool = False  # all of it
