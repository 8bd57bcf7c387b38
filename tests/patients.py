"""Small real projects for the doctor."""

import pytest

from hookschool import doctor
from hookschool.harness import hook_settings, overlay, write_tree
from hookschool.project import open_project
from hookschool.testing import StandIn, run_cases
from support import SETTINGS

SCRIPT = ".claude/hooks/vault.sh"
RUN_IT = f'"$CLAUDE_PROJECT_DIR"/{SCRIPT}'
USER = f"~/{SETTINGS}"
FORBIDDEN, HARMLESS = "mkdir vault", "mkdir shed"


def script(then="echo 'Keep out.' >&2; exit 2", test="grep -q 'mkdir vault'"):
    return f"#!/bin/sh\nif {test}; then\n  {then}\nfi\n"


def wired(command=RUN_IT, event="PreToolUse", matcher="Bash", **fields):
    return hook_settings(event, command, matcher=matcher, **fields)


HEALTHY = {SETTINGS: wired(), SCRIPT: script()}


class Clinic:
    def __init__(self, folder):
        self.folder, self.home, self.root = folder, folder / "ada", folder / "shop"
        self.home.mkdir()

    def admit(self, *changes):
        self.root.mkdir(exist_ok=True)
        for name, file in overlay({}, *changes).items():
            write_tree(self.home if name[0] == "~" else self.root, {name.removeprefix("~/"): file})

    def examine(self, subject=None, expected=None, tool="Bash", sandbox=None):
        project = self.open()
        if subject is None:
            return doctor.examine(project)
        calls = {"commands" if tool == "Bash" else "paths": [subject]}
        with StandIn(project, sandbox=sandbox) as stand_in:
            results = run_cases(stand_in, doctor.probe_cases(**calls, expected=expected))
        return doctor.examine(project, results)

    def open(self):
        return open_project(self.root, managed_folder=self.folder / "managed")


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    made = Clinic(tmp_path)
    monkeypatch.setenv("HOME", str(made.home))
    monkeypatch.setenv("PATH", "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    return made
