"""Runs to look at: play a script on a project, or feed a payload straight to a command."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hookschool import harness
from hookschool.harness import Call, Changes, Files, Run, Scenario, Shell, Step
from hookschool.notebook.display import Shown
from hookschool.render.html import render
from hookschool.render.text import files_text
from hookschool.workspace import WorkspaceError

# A folder beside the notebook, or files given in place.
Project = str | Changes


def files_of(project: Project) -> Files:
    if not isinstance(project, str):
        return harness.overlay({}, project)
    if not Path(project).is_dir():
        raise WorkspaceError(f"There is no folder {project!r} here. Have the cells above been run?")
    return harness.read_tree(Path(project))


def play(project: Project, *script: Step, **options: Any) -> Run:
    """Run Claude Code on a copy of a project. The options are those of a `Scenario`."""
    return harness.run(files_of(project), Scenario(script, **options))


def payload_of(call: Call, event: str = "PreToolUse", **options: Any) -> dict[str, Any]:
    """The payload that Claude Code sends for a call, captured from a real run."""
    listener = {".claude/settings.json": harness.hook_settings(event, "true")}
    hooks = play(listener, call, **options).hooks_on(event)
    if not hooks:
        raise WorkspaceError(f"{event} does not fire for that call.")
    return hooks[0].payload


def pipe(project: Project, command: str, payload: Mapping[str, Any] | str) -> Run:
    """Run a command on a payload in a copy of a project, with no Claude Code in between."""
    if not isinstance(payload, str):
        payload = json.dumps(payload, separators=(",", ":"), ensure_ascii=False) + "\n"
    return play(project, Shell(command, stdin=payload))


def show(source: Project | Run, *names: str) -> Shown:
    """The named files of a project, or of a run as it ended. With no names, all of them."""
    files = source.files if isinstance(source, Run) else files_of(source)
    texts = {n: files[n].text if n in files else "(no such file)" for n in names or sorted(files)}
    return Shown(files_text(texts), render("files.html", files=texts))
