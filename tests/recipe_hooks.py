"""Run a recipe's hook without Claude Code."""

import json
import os
import runpy
import subprocess

from support import REPO, SETTINGS

RECIPES = REPO / "recipes"


def script_of(recipe):
    (script,) = (RECIPES / recipe).glob(".claude/hooks/*.py")
    return script


def names_in(recipe):
    return runpy.run_path(str(script_of(recipe)))


def start(recipe, project, event, **env):
    """The handler as its settings spell it, waiting for a payload. The script has no run bit."""
    script = project / ".claude/hooks" / script_of(recipe).name
    if not script.exists():
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_bytes(script_of(recipe).read_bytes())
    (group,) = json.loads((RECIPES / recipe / SETTINGS).read_bytes())["hooks"][event]
    env = {"PATH": os.defpath, "HOME": project.parent, "CLAUDE_PROJECT_DIR": project, **env}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = group["hooks"][0]["command"]
    return subprocess.Popen(command, shell=True, cwd=project.parent, env=env, text=True, **pipes)


def fire(recipe, project, event, env=None, **fields):
    payload = {"hook_event_name": event, "session_id": "s1", "cwd": str(project), **fields}
    hook = start(recipe, project, event, **env or {})
    stdout, stderr = hook.communicate(json.dumps(payload))
    return subprocess.CompletedProcess(hook.args, hook.returncode, stdout, stderr)


def git(project, *words):
    identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    env = {"PATH": os.defpath, "HOME": project.parent}
    subprocess.run(["git", *identity, *words], cwd=project, env=env, capture_output=True)
