"""The throwaway place where a run happens: project, home, git remote and environment."""

import json
import os
import re
import shlex
import site
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hookschool.harness.binary import claude_binary
from hookschool.harness.files import File, Files, write_tree
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import PROJECT, ROOT

MODEL = "claude-sonnet-4-6"

# Fixed, so that nobody's own PATH changes a verdict.
SYSTEM_PATH = ":".join(
    [
        "/opt/homebrew/bin",
        "/usr/local/bin",
        "/usr/bin",
        "/bin",
        "/usr/sbin",
        "/sbin",
        "/home/linuxbrew/.linuxbrew/bin",
        "/run/current-system/sw/bin",
    ]
)

# After `pip install --user`, the course's packages lie under the real home.
_IN_USER_SITE = Path(__file__).is_relative_to(site.getusersitepackages())
PYTHON_ENVIRONMENT = {"PYTHONUSERBASE": site.getuserbase()} if _IN_USER_SITE else {}

_FIXED_ENVIRONMENT = {
    **PYTHON_ENVIRONMENT,
    "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    "PYTHONPATH": str(Path(__file__).with_name("shadowed")),
    "TZ": "UTC",
    "HOOKSCHOOL_RUN": "1",  # lets a program tell a run from being started by hand
    "USER": "learner",
    "SHELL": "/bin/bash",
    "ANTHROPIC_API_KEY": "placeholder-not-a-key",
    "ANTHROPIC_MODEL": MODEL,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    # Without this, an `env` block in the project's settings can redirect the model.
    "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "DISABLE_AUTO_COMPACT": "1",  # scripted token counts must not set it off
    "ENABLE_TOOL_SEARCH": "false",  # a script calls tools without looking them up first
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    **{f"GIT_{role}_NAME": "Learner" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "learner@example.com" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_DATE": "2026-01-01T12:00:00Z" for role in ("AUTHOR", "COMMITTER")},
}

# Git's background upkeep would look like a process that a hook left behind.
_QUIET_GIT = "[gc]\nauto = 0\n[maintenance]\nauto = false\n[receive]\nautogc = false\n"

_REPOSITORY = """
git -c init.defaultBranch=main init -q --template=
printf '%s' {quiet} >> .git/config
git add -A
git commit -q --allow-empty -m 'Start the project'
"""

_REMOTE = """
git clone -q --bare --template= . ../remote.git
printf '%s' {quiet} >> ../remote.git/config
git remote add origin "$(cd ../remote.git && pwd)"
git update-ref refs/remotes/origin/main HEAD
git branch -q --set-upstream-to origin/main
git commit -q --allow-empty -m 'Work that is not pushed yet'
"""


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _slug(path: str) -> str:
    """How Claude Code spells a path in the name of a transcript folder."""
    return re.sub(r"[^A-Za-z0-9]", "-", path)


class Stage:
    def __init__(self, root: Path, scenario: Scenario) -> None:
        self.root = root.resolve()
        self.project = self.root / scenario.project_name
        self.cwd = self.project / scenario.start_in
        self.home = self.root / "home"
        self.remote = self.root / "remote.git"
        self.notes = self.root / "harness"
        self.ports = {service.port: _free_port() for service in scenario.services}
        self._scenario = scenario

    def lay_out(self, files: Files) -> None:
        for folder in (self.cwd, self.home, self.notes, self.root / "tmp"):
            folder.mkdir(parents=True)
        prefix = self._scenario.home_folder
        for name, file in files.items():
            folder = self.home if name.startswith(prefix) else self.project
            write_tree(folder, {name.removeprefix(prefix): self._adapted(file)})
        # As after the first start in a terminal. Untrusted, its `allow` rules would be ignored.
        trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").write_text(json.dumps(trusted))
        # A script, not a link: a link would lose the virtual environment.
        python = File(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode(), True)
        write_tree(self.root / "bin", {"python3": python, "python": python})
        (self.root / "bin" / "claude").symlink_to(claude_binary())

    def git_setup(self) -> str:
        """Shell that makes the project a repository."""
        steps = _REPOSITORY + (_REMOTE if self._scenario.remote else "")
        return "set -e" + steps.format(quiet=shlex.quote(_QUIET_GIT))

    def environment(self, model_url: str) -> dict[str, str]:
        """The whole environment of the run. Nothing is inherited."""
        return {
            **_FIXED_ENVIRONMENT,
            "PATH": f"{self.root / 'bin'}:{SYSTEM_PATH}",
            "HOME": str(self.home),
            "TMPDIR": str(self.root / "tmp"),
            "ANTHROPIC_BASE_URL": model_url,
            **{name: self.real(value) for name, value in self._scenario.env.items()},
        }

    def real(self, text: str) -> str:
        """A script's text, with this run's own folders in it."""
        folders = {PROJECT: self.project, ROOT: self.root}
        pattern = rf"(?<![\w./-])({PROJECT}|{ROOT})(?![\w-])"
        return re.sub(pattern, lambda found: str(folders[found[1]]), text)

    def neutral(self, text: str) -> str:
        """A run's text, with the folder and ports that are the same in every run."""
        text = text.replace(str(self.root), ROOT).replace(_slug(str(self.root)), _slug(ROOT))
        for usual, free in self.ports.items():
            text = re.sub(rf":{free}\b", f":{usual}", text)
        return text

    def _adapted(self, file: File) -> File:
        """A file with this run's own folders and ports in it."""
        data = file.data
        for folder, stand_in in self._scenario.moved.items() if b"\0" not in data else ():
            pieces = re.split(rb"(?<![\w./-])%b(?![\w.-])" % re.escape(os.fsencode(folder)), data)
            data = os.fsencode(self.real(stand_in)).join(pieces)
        for usual, free in self.ports.items():
            data = re.sub(rb"\b%d\b" % usual, b"%d" % free, data)
        return File(data, file.executable)


@contextmanager
def temporary_stage(scenario: Scenario) -> Iterator[Stage]:
    # Directly in /tmp: a folder under the user's home would have their files as ancestors.
    parent = "/tmp" if os.access("/tmp", os.W_OK) else None
    with tempfile.TemporaryDirectory(
        prefix="hookschool-", dir=parent, ignore_cleanup_errors=True
    ) as root:
        yield Stage(Path(root), scenario)
