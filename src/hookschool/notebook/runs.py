"""Runs to look at: play a script on a project, or feed a payload straight to a command."""

import json
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hookschool import catalog, harness
from hookschool.harness import (
    PROJECT,
    ROOT,
    Call,
    Changes,
    Files,
    HarnessError,
    Run,
    Scenario,
    Shell,
    Step,
)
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
    run = play({**_file_for(call), **listener}, call, **options)
    if hooks := run.hooks_on(event):
        return hooks[0].payload
    if run.trouble:
        raise HarnessError(run.trouble)
    made = run.calls[0]
    if made.outcome == "rejected":
        said = re.sub(r"</?tool_use_error>", "", made.result)
        raise WorkspaceError(f"Claude Code refused that call before any hook saw it: {said}")
    fate = {"ran": "succeeded", "failed": "ran and failed"}.get(made.outcome, "was not permitted")
    raise WorkspaceError(f"{event} does not fire for that call, which {fate}.")


def _file_for(call: Call) -> dict[str, str]:
    """Claude Code checks an edit against its file before it asks any hook."""
    path, old = str(call.input.get("file_path")), call.input.get("old_string")
    inside = posixpath.normpath(path).startswith(f"{PROJECT}/")
    return {posixpath.relpath(path, PROJECT): old} if old and inside else {}


def pipe(project: Project, command: str, payload: Mapping[str, Any] | str, **options: Any) -> Run:
    """Run a command on a payload in a copy of a project, with no Claude Code in between.

    The options are those of `play`. An exercise's copy lies in the folder that its check uses.
    """
    folder = options.setdefault("project_name", _folder_name(project))
    if not isinstance(payload, str):
        payload = json.dumps(payload, separators=(",", ":"), ensure_ascii=False) + "\n"
    payload = re.sub(rf'{PROJECT}(?=[/"])', lambda _: f"{ROOT}/{folder}", payload)
    return play(project, Shell(command, stdin=payload), **options)


def _folder_name(project: Project) -> str:
    """A hook may fail only there, as under a name with a space."""
    name = Path(project).resolve().name if isinstance(project, str) else None
    course = catalog.course()
    for entry in (*course.entries, *course.practice):
        if entry.id == name:
            return entry.exercise.surroundings.project_name
    return Scenario.project_name


def show(source: Project | Run, *names: str) -> Shown:
    """The named files of a project, or of a run as it ended. With no names, all of them."""
    files = source.files if isinstance(source, Run) else files_of(source)
    texts = {n: files[n].text if n in files else "(no such file)" for n in names or sorted(files)}
    return Shown(files_text(texts), render("files.html", files=texts))
