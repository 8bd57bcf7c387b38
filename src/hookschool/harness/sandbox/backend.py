"""What every back end offers. As it stands, it confines nothing."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from hookschool.harness.errors import HarnessError
from hookschool.harness.sandbox.policy import Policy

VARIABLE = "HOOKSCHOOL_SANDBOX"
# Its value inside a run, where a lesson may start `hookschool test`. Sandboxes do not nest.
OUTER = "outer"


def scratch_folder() -> Path:
    """A folder for copies, in which their scripts can be run."""
    # /tmp comes first: a folder under the user's home would have their files as ancestors.
    choices = dict.fromkeys(["/tmp", "/var/tmp", os.environ.get("TMPDIR") or "/tmp"])
    for folder in choices:
        if os.access(folder, os.W_OK) and not _forbids_programs(folder) and _takes_files(folder):
            return Path(folder).resolve()
    raise HarnessError(
        f"This machine lets no script be written and run in {' or '.join(choices)} (`noexec`). "
        "Set TMPDIR to a folder that does."
    )


def _forbids_programs(folder: str) -> bool:
    return bool(os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0))


def _takes_files(folder: str) -> bool:
    """`os.access` knows nothing of Landlock, should we be inside a run."""
    try:
        with tempfile.TemporaryFile(dir=folder):
            return True
    except PermissionError:
        return False


class Enclosure:
    """The worker's side of a sandbox that it has entered."""

    def refusals(self) -> int:
        """How often the network has been refused so far, as far as the back end can tell."""
        return 0

    def open_ports(self) -> None:
        """Make the policy's ports reachable, unless the run has servers of its own on them."""


@dataclass(frozen=True)
class Sandbox:
    # With mounts, a run also has a /tmp, a disk and ports of its own.
    can_mount: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return "none"

    @property
    def programs(self) -> tuple[Path, ...]:
        """Those that it relies on. When one is replaced, its trial is repeated."""
        return ()

    def problem(self) -> str | None:
        """Why it is no use to give this back end a trial. It has to be quick to tell."""
        return None

    def user_for(self, policy: Policy) -> int | None:
        """The id of the user and group that a worker is started as, if not ours."""
        return None

    def scratch_for(self, policy: Policy) -> Path:
        """Where the worker makes the run's folder."""
        return scratch_folder()

    def can_overlay(self, folder: Path) -> bool:
        return False

    @contextmanager
    def launcher(self, policy: Policy) -> Iterator[list[str]]:
        """The words that go before the worker's command. They hold while the block runs."""
        yield []

    def enter(self, policy: Policy, folder: Path) -> Enclosure:
        """Called in the worker, while it has one thread. `folder` is the run's own."""
        return Enclosure()


UNCONFINED = Sandbox()
