"""No SDK program of the course spends the learner's own account by accident."""

import json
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


def sdk_programs():
    for folder in ("lessons", "solutions"):
        for path in sorted((REPO / folder).rglob("*.py")):
            yield str(path.relative_to(REPO)), path.read_text(encoding="utf-8")
    for path in sorted(REPO.glob("lessons/*/*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            first, _, rest = "".join(cell["source"]).partition("\n")
            if first.startswith("%%save"):
                yield f"{path.name}: {first}", rest


PROGRAMS = {name: text for name, text in sdk_programs() if "claude_agent_sdk" in text}


def start(text, folder, **env):
    (folder / "agent.py").write_text(text, encoding="utf-8")
    (folder / "claude_agent_sdk.py").write_text(TRIPWIRE)
    (folder / "policy.py").touch()
    command = [sys.executable, "-S", "agent.py", "A prompt."]
    env = {"HOME": str(folder), **env}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_refuses_and_says_what_to_do(name, tmp_path):
    ended = start(PROGRAMS[name], tmp_path)
    assert not (tmp_path / "started").exists()
    assert ended.returncode == 1
    for words in ("your own account", "scripted model", "delete the `if`"):
        assert words in ended.stderr


def test_in_a_run_it_goes_on_to_the_sdk(tmp_path):
    start(PROGRAMS["lessons/05_sdk_budgets/cap_turns/agent.py"], tmp_path, HOOKSCHOOL_RUN="1")
    assert (tmp_path / "started").exists()
