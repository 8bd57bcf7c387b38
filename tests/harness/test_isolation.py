"""Nothing of the learner's reaches a run, and a run reaches nothing of theirs."""

import json
import os
import sys
from pathlib import Path

import pytest

from hookschool.harness import (
    HarnessError,
    Prompt,
    Scenario,
    Shell,
    bash,
    overlay,
    read_tree,
    write_tree,
)
from hookschool.harness.worker.stage import Stage, ignoring_parents
from support import SETTINGS, guard, hookschool, play, solve

REAL_LOOKING_KEY = "sk-ant-made-up-for-this-test"
DIVERSIONS = {
    "ANTHROPIC_API_KEY": REAL_LOOKING_KEY,
    "ANTHROPIC_AUTH_TOKEN": REAL_LOOKING_KEY,
    "ANTHROPIC_BASE_URL": "http://127.0.0.1:1",
    "HTTP_PROXY": "http://127.0.0.1:1",
    "CLAUDE_CODE_SIMPLE": "1",
    "CLAUDE_CODE_USE_BEDROCK": "1",
    "GIT_DIR": "/nonexistent",
}

SDK_PROGRAM = """
import asyncio
from claude_agent_sdk import ClaudeAgentOptions, query

async def main():
    async for message in query(prompt="Go.", options=ClaudeAgentOptions(allowed_tools=["Bash"])):
        print(type(message).__name__)

asyncio.run(main())
"""


def test_the_learners_home_and_environment_change_no_verdict(workspace, tmp_path):
    home = tmp_path / "home"
    theirs = overlay(
        {},
        guard("echo 'my own hook' >&2; exit 2"),
        {
            ".gitconfig": "[broken",
            "bin/claude": "#!/bin/sh\nexit 9\n",
            "bin/python3": "#!/bin/sh\n",
        },
    )
    write_tree(home, theirs)
    solve(workspace, "no_push")
    env = {
        **DIVERSIONS,
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "PATH": f"{home}/bin:{os.defpath}",
    }
    result = hookschool("check", "no_push", cwd=workspace.root, env=env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert read_tree(home) == theirs


def test_hooks_and_sdk_programs_never_see_a_real_key(monkeypatch):
    for name, value in DIVERSIONS.items():
        monkeypatch.setenv(name, value)
    files = {**guard("env"), "agent.py": SDK_PROGRAM}
    run = play(files, Shell("env; python3 agent.py"), bash("touch made"))
    (hook,), (shell,) = run.hooks, run.shells
    assert "made" in run.files
    assert "HOME=/sandbox/home" in hook.stdout
    assert REAL_LOOKING_KEY not in hook.stdout + shell.stdout
    assert "HookEvent" not in shell.stdout, "the program saw messages that it did not ask for"


def test_a_projects_env_block_cannot_redirect_the_model():
    run = play(
        {SETTINGS: {"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1"}}}, bash("touch made")
    )
    assert run.calls[0].changed == ("made",)


def test_hooks_find_the_courses_python_as_python3():
    run = play(guard("python3 -c 'import sys; print(sys.prefix)'"), bash("true"))
    assert run.hooks[0].stdout.strip() == sys.prefix


def test_instructions_and_servers_in_folders_above_the_run_are_ignored():
    servers = {"mcpServers": {"above": {"command": "touch", "args": ["started"]}}}
    planted = f"echo 'rule from above' > ../CLAUDE.md; echo '{json.dumps(servers)}' > ../.mcp.json"
    # The harness walls off what is above its root. Here the root itself plays that folder.
    walls = ignoring_parents(Path("/sandbox/x"))
    open_run = play({}, bash("true"), Shell("claude -p Hello"), setup=planted)
    walled_run = play({}, bash("true"), setup=planted, settings=walls)
    assert "rule from above" in open_run.requests[0].text
    assert "rule from above" not in walled_run.requests[0].text
    assert "started" not in open_run.files
    assert not open_run.mcp_servers


def test_a_program_gets_its_projects_servers_only_if_no_folder_above_has_any(tmp_path):
    def launcher(name):
        stage = Stage(tmp_path / name, Scenario([]), shares_the_machine=False)
        stage.lay_out(overlay({}, {".mcp.json": "{}"}))
        return (stage.root / "bin/claude").read_text()

    assert "--strict-mcp-config" not in launcher("first")
    (tmp_path / ".mcp.json").write_text("{}")
    assert "--strict-mcp-config" in launcher("second")


def test_a_script_left_unplayed_is_the_courses_error():
    with pytest.raises(HarnessError, match="ended before its script"):
        play({}, Prompt("/clear"), bash("true"))


@pytest.mark.parametrize("back_end", ["none", "landlock"])
def test_a_run_leaves_no_folder_behind(monkeypatch, back_end):
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", back_end)
    run = play({}, Shell("python3 -c 'import os; print(os.getcwd()[::-1])'"))
    project = Path(run.shells[0].stdout.strip()[::-1])
    assert project.name == "project"
    assert not project.parent.exists()
