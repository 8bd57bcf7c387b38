"""The throwaway folder where a run happens: project, home and git remote."""

import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from hookschool.harness.binary import claude_binary
from hookschool.harness.environment import FIXED_ENVIRONMENT, SYSTEM_PATH
from hookschool.harness.files import File, Files, write_tree
from hookschool.harness.job import Job
from hookschool.harness.paths import Translation, transcript_name
from hookschool.harness.sandbox import backend
from hookschool.harness.scenario import Scenario
from hookschool.harness.script import PROJECT, ROOT
from hookschool.harness.site import Site
from hookschool.harness.system.ports import free_port, ports_set_aside, with_port
from hookschool.harness.worker.remote import Remote

_PACKAGE = Path(__file__).parents[2]
_MCP_STUB = Path(__file__).with_name("mcp_stub.py")
_MCP_FILE = ".mcp.json"
_LEARNERS_OWN = re.compile(r"GIT_(AUTHOR|COMMITTER|CONFIG)_\w+|PYTHONPATH|TZ|USER")


def _launcher(*command: str) -> File:
    return File(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode(), True)


def ignoring_parents(root: Path) -> dict[str, Any]:
    """Settings that keep out the instructions in the folders above a run."""
    outside = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**")
    return {"claudeMdExcludes": [str(parent / name) for parent in root.parents for name in outside]}


class Stage:
    def __init__(self, root: Path, scenario: Scenario, shares_the_machine: bool) -> None:
        """If it does, the files get free ports and a folder of the run's own in place of /tmp."""
        self.root = root.resolve()
        self.project = self.root / scenario.project_name
        self.cwd = self.project / scenario.start_in
        self.home = self.root / "home"
        self.remote = Remote(self.root / "remote.git") if scenario.remote else None
        self.notes = self.root / "harness"
        self.payloads = self.notes / "payloads.jsonl"
        # For a Claude Code that a Shell step starts.
        self.mcp_flags: tuple[str, ...] = ("--strict-mcp-config",)
        self.ports = {
            service.port: free_port() if shares_the_machine else service.port
            for service in scenario.services
        }
        self._swapped = {usual: free for usual, free in self.ports.items() if usual != free}
        # From a script's names to this run's own, and back to those that never vary.
        self._own_tmp = self.root / "slash-tmp"
        # These may themselves lie in /tmp, and stay where they are.
        staying = {name: name for name in (sys.prefix, sys.base_prefix, str(_PACKAGE), str(root))}
        tmp = {"/tmp": str(self._own_tmp), **staying} if shares_the_machine else {}
        self.real = Translation({PROJECT: str(self.project), ROOT: str(self.root), **tmp})
        folders = {str(self.root): ROOT, transcript_name(self.root): transcript_name(ROOT)}
        remote = {self.remote.url: f"{ROOT}/remote.git"} if self.remote else {}
        numbers = {f":{free}": f":{usual}" for usual, free in self._swapped.items()}
        folders[str(self._own_tmp)] = "/tmp"
        self.neutral = Translation(folders | numbers | remote, unique=True)
        moved = {old: self.real.text(new) for old, new in scenario.moved.items()}
        self._moved = Translation(moved | tmp)
        self._scenario = scenario

    def lay_out(self, files: Files) -> None:
        for folder in (self.cwd, self.home, self.notes, self.root / "tmp", self._own_tmp):
            folder.mkdir(parents=True)
        prefix = self._scenario.home_folder
        for name, file in files.items():
            folder = self.home if name.startswith(prefix) else self.project
            write_tree(folder, {name.removeprefix(prefix): self._adapted(file)})
        # As after the first start in a terminal. Untrusted, its `allow` rules would be ignored.
        trusted = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").write_text(json.dumps(trusted))
        # A script, not a link: a link would lose the virtual environment.
        python = _launcher(sys.executable)
        # Without the flag, a step's own Claude Code would execute a parent folder's .mcp.json.
        has_servers = any(Path(name).name == _MCP_FILE for name in files)
        if has_servers and not any(os.path.lexists(up / _MCP_FILE) for up in self.root.parents):
            self.mcp_flags = ()
        claude = _launcher(str(claude_binary()), *self.mcp_flags)
        write_tree(self.root / "bin", {"python3": python, "python": python, "claude": claude})

    def environment(self, model_url: str) -> dict[str, str]:
        return {
            **FIXED_ENVIRONMENT,
            "PATH": f"{self.root / 'bin'}:{SYSTEM_PATH}",
            "HOME": str(self.home),
            **self._about_the_sandbox(),
            "ANTHROPIC_BASE_URL": model_url,
            **self.real.within(self._scenario.env),
        }

    def _about_the_sandbox(self) -> dict[str, str]:
        # On a Mac, Claude Code ignores TMPDIR.
        env = dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR"], str(self.root / "tmp"))
        return {**env, **ports_set_aside(), backend.VARIABLE: backend.OUTER}

    def mcp_config(self) -> Path:
        return self.project / _MCP_FILE

    def _adapted(self, file: File) -> File:
        """A text file with this run's own folders and ports in it."""
        if b"\0" in file.data:
            return file
        data = self._moved.data(file.data)
        for usual, free in self._swapped.items():
            data = with_port(data, usual, free)
        return File(data, file.executable)


class SiteStage(Stage):
    """Only the harness's own notes are thrown away. The rest is somebody's real set-up."""

    def __init__(self, root: Path, scenario: Scenario, site: Site) -> None:
        super().__init__(root, scenario, shares_the_machine=False)
        self.project = self.cwd = site.project
        self.home = site.home
        self.real = Translation(site.names)
        back = {seen: name for name, seen in site.names.items()}
        self.neutral = Translation({**site.masks, **back, str(self.root): ROOT}, unique=True)
        self._site = site

    def lay_out(self, files: Files) -> None:
        for folder in (self.notes, self.root / "tmp", self.root / "bin"):
            folder.mkdir()
        (self.root / "bin" / "claude").symlink_to(self._scenario.claude or claude_binary())
        stubs = {
            server: {"command": sys.executable, "args": ["-IS", str(_MCP_STUB), *tools]}
            for server, tools in self._site.mcp_stubs.items()
        }
        if servers := {**self.real.within(self._site.mcp_servers), **stubs}:
            self.mcp_config().write_text(json.dumps({"mcpServers": servers}))

    def environment(self, model_url: str) -> dict[str, str]:
        own = {k: v for k, v in FIXED_ENVIRONMENT.items() if not _LEARNERS_OWN.fullmatch(k)}
        given = self.real.within(self._scenario.env)
        return {
            **own,
            "HOME": str(self.home),
            **self._about_the_sandbox(),
            **given,
            "PATH": f"{self.root / 'bin'}:{given.get('PATH', SYSTEM_PATH)}",
            "ANTHROPIC_BASE_URL": model_url,
        }

    def mcp_config(self) -> Path:
        return self.notes / "servers.json"


def stage_for(job: Job, root: Path) -> Stage:
    if site := job.scenario.site:
        return SiteStage(root, job.scenario, site)
    return Stage(root, job.scenario, shares_the_machine=not job.sandbox.can_mount)
