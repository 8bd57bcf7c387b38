"""Hand out copies of a stand-in, one for each run that is under way."""

import json
import os
import re
import shlex
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Self

from hookschool.harness import (
    SYSTEM_PATH,
    UNCONFINED,
    Sandbox,
    remove_tree,
    scratch_folder,
    whole_sandbox,
)
from hookschool.knowledge.secret_values import Mask
from hookschool.project import Handler, Project
from hookschool.testing.stand_in import system
from hookschool.testing.stand_in.copies import Copy
from hookschool.testing.stand_in.mentions import mask_for
from hookschool.testing.stand_in.plan import COPIED_WHOLE, Contents
from hookschool.testing.stand_in.repository import git_environment, tracked
from hookschool.testing.stand_in.skipping import files_without

# The only variables that hooks inherit.
_INHERITED = ("USER", "LOGNAME", "TZ", "TERM", "VIRTUAL_ENV")
_LOCAL_URL = re.compile(
    r"(?i)http(s?)://(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d{1,5}))?(?:[/?]|$)"
)


class StandIn:
    """Use it in a `with` block. It reads the real folders when it is first needed.

    Unless it is given a `sandbox`, it insists on one that passes its trial. `overlays=False` copies
    every file. The `skipped` hooks are taken out of its settings.
    """

    def __init__(
        self,
        project: Project,
        *,
        sandbox: Sandbox | None = None,
        overlays: bool = True,
        skipped: Sequence[Handler] = (),
    ) -> None:
        self.project = project
        self.skipped = skipped
        self.is_unconfined = sandbox == UNCONFINED
        self._sandbox = sandbox
        self._overlays = overlays
        self._idle: SimpleQueue[Copy] = SimpleQueue()
        self._scratch: Path | None = None
        self._unchanged: set[str] | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        self._sandbox = self.sandbox  # a refusal comes before any question
        self._scratch = Path(tempfile.mkdtemp(prefix="hookschool-", dir=scratch_folder()))
        return self

    def __exit__(self, *error: object) -> None:
        remove_tree(str(self._scratch))

    @property
    def sandbox(self) -> Sandbox:
        return self._sandbox or whole_sandbox("The project's hooks")

    @cached_property
    def local_ports(self) -> list[int]:
        """Those of the `http` handlers whose services are on this machine."""
        handlers = (each for each in self.project.handlers if each.config.get("type") == "http")
        found = filter(None, (_LOCAL_URL.match(each.command) for each in handlers))
        ports = {int(url[2] or (443 if url[1] else 80)) for url in found}
        return sorted(port for port in ports if port < 2**16)

    @cached_property
    def mask(self) -> Mask:
        return mask_for(self.project)

    @cached_property
    def managed_secrets(self) -> dict[str, str]:
        """Claude Code reads managed settings in their real place, so hooks do get their values."""
        return self.withheld_from(self.project.managed)

    def withheld_from(self, settings_files: Iterable[str]) -> dict[str, str]:
        """The real values of their `env`, each with what stands in its place."""
        masks: dict[str, str] = {}
        for name in settings_files:
            with suppress(OSError, ValueError, LookupError, AttributeError, TypeError):
                real = json.loads(Path(self.project.path_of(name)).read_bytes())["env"]
                given = self.project.settings[name]["env"]
                masks |= {real[key]: given[key] for key in real if real[key] != given[key]}
        return masks

    @cached_property
    def plan(self) -> Contents:
        contents = Contents(self.project, self.sandbox, self._overlays)
        contents.altered |= files_without(self.project, self.skipped)
        return contents

    @property
    def most_copies(self) -> int:
        """Past this many, copying costs more than running side by side saves."""
        if self.local_ports and not self.plan.in_place:
            return 1  # each case's `setup` may start a server on the same port
        entries, size = COPIED_WHOLE
        copied = self.plan.copied
        return max(min(entries // (len(copied) + 1), size // (copied.size + 1)), 1)

    @cached_property
    def environment(self) -> dict[str, str]:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        if self.project.config_folder:
            env["CLAUDE_CONFIG_DIR"] = str(self.plan.user_folder)
        if not self.plan.in_place:  # an editable install leads to the real project
            sources = system.editable_sources(self.plan.lent, self.plan.top)
            if search_path := ":".join(dict.fromkeys(sources)):
                env["PYTHONPATH"] = search_path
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
