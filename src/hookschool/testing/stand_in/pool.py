"""Hand out copies of a stand-in, one for each run that is under way."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Self

from hookschool.harness import SYSTEM_PATH, jail_problem
from hookschool.project import Project
from hookschool.testing.stand_in.copies import Copy, remove
from hookschool.testing.stand_in.plan import COPIED_WHOLE, TMP, Plan
from hookschool.testing.stand_in.repository import git_environment, tracked

# The only variables that hooks inherit.
_INHERITED = ("USER", "LOGNAME", "TZ", "TERM", "VIRTUAL_ENV")


class StandIn:
    """Use it in a `with` block. It reads the real folders when it is first needed.

    `confined=False` does without bubblewrap, and `overlays=False` copies every file.
    """

    def __init__(self, project: Project, *, confined: bool = True, overlays: bool = True) -> None:
        self.project = project
        self.confined = confined and jail_problem() is None
        self._overlays = overlays
        self._idle: SimpleQueue[Copy] = SimpleQueue()
        self._scratch: Path | None = None
        self._unchanged: set[str] | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        parent = TMP if os.access(TMP, os.W_OK) else None
        self._scratch = Path(tempfile.mkdtemp(prefix="hookschool-", dir=parent)).resolve()
        return self

    def __exit__(self, *error: object) -> None:
        remove(str(self._scratch))

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.project, self.confined, self._overlays)

    @property
    def most_copies(self) -> int:
        """Past this many, copying costs more than running side by side saves."""
        entries, size = COPIED_WHOLE
        copied = self.plan.copied
        return max(min(entries // (len(copied) + 1), size // (copied.size + 1)), 1)

    @cached_property
    def environment(self) -> dict[str, str]:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        if self.project.config_folder:
            env["CLAUDE_CONFIG_DIR"] = str(self.plan.user_folder)
        return {
            **env,
            **git_environment(),
            "PATH": f"{self.project.path}:{SYSTEM_PATH}",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    @contextmanager
    def copy(self) -> Iterator[Copy]:
        """As good as new."""
        assert self._scratch, "A stand-in is used in a `with` block."
        try:
            copy = self._idle.get_nowait()
        except Empty:
            copy = Copy(self.plan, self._scratch)
        copy.restore()
        try:
            yield copy
        finally:
            self._idle.put(copy)

    def setup_for(self, copy: Copy) -> str:
        """Shell that keeps git from taking the stand-in's own changes for the user's."""
        with self._lock:
            if self._unchanged is None:
                top, differing = self.plan.top, copy.differing
                self._unchanged = tracked(top, differing) - tracked(top, differing, "--modified")
        paths = sorted(os.path.relpath(path, self.plan.root) for path in self._unchanged)
        return f"git update-index --assume-unchanged -- {shlex.join(paths)}\n" if paths else ""
