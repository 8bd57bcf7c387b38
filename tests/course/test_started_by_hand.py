"""No SDK program or `claude -p` step of the course spends the learner's own account by accident."""

import json
import shutil
import subprocess
import sys

import pytest

from support import REPO

# Stands in for the SDK, so that no Claude Code can start even if a program's guard is missing.
TRIPWIRE = """
import pathlib

def _trip(*args, **options):
    pathlib.Path("started").touch()
    raise SystemExit("The SDK was used.")

def __getattr__(name):
    return _trip
"""


def course_files(pattern):
    for folder in ("lessons", "solutions"):
        for path in sorted((REPO / folder).rglob(pattern)):
            yield str(path.relative_to(REPO)), path.read_text(encoding="utf-8")
    for path in sorted(REPO.glob("lessons/*/*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            first, _, rest = "".join(cell["source"]).partition("\n")
            if first.startswith("%%save"):
                yield f"{path.name}: {first}", rest


PROGRAMS = {name: text for name, text in course_files("*.py") if "claude_agent_sdk" in text}
STEPS = {name: text for name, text in course_files("*.sh") if "claude -p" in text}


def start(text, folder, **env):
    (folder / "agent.py").write_text(text, encoding="utf-8")
    (folder / "claude_agent_sdk.py").write_text(TRIPWIRE)
    (folder / "policy.py").touch()
    command = [sys.executable, "-S", "-O", "agent.py", "A prompt."]  # no hookschool, no asserts
    env = {"HOME": str(folder), **env}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_refuses_and_says_what_to_do(name, tmp_path):
    ended = start(PROGRAMS[name], tmp_path)
    assert not (tmp_path / "started").exists()
    assert ended.returncode == 1
    for words in ("spends your account", "Use "):
        assert words in ended.stderr


def test_in_a_run_it_goes_on_to_the_sdk(tmp_path):
    start(PROGRAMS["lessons/05_sdk_budgets/cap_turns/agent.py"], tmp_path, HOOKSCHOOL_RUN="1")
    assert (tmp_path / "started").exists()


@pytest.mark.parametrize("name", STEPS)
def test_a_shell_step_starts_claude_only_in_a_run(name, tmp_path):
    (tmp_path / "claude").write_text("#!/bin/sh\n: > started\n")
    (tmp_path / "claude").chmod(0o755)

    def start_step(**env):
        env = {"HOME": str(tmp_path), "PATH": str(tmp_path), **env}  # no other `claude` is on it
        command = [shutil.which("bash"), "-c", STEPS[name]]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=False)

    ended = start_step()
    assert (ended.returncode, (tmp_path / "started").exists()) == (1, False)
    assert b"spends your account" in ended.stderr
    start_step(HOOKSCHOOL_RUN="1")
    assert (tmp_path / "started").exists()
