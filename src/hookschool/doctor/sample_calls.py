"""A made-up tool call that fits a handler's matcher and `if`, as the keys of a case."""

import posixpath
import re
import shlex
from typing import Any

from hookschool.project import Handler, Project, code_of, covers

Keys = dict[str, Any]

EXAMPLE = "hookschool-example"
COMMAND = f"touch {EXAMPLE}.txt"  # harmless, and yet it needs permission
_CONTENTS = {
    ".py": "VALUE = 1\n",
    ".ts": "export {};\n",
    ".tsx": "export {};\n",
    ".js": "export {};\n",
    ".go": "package main\n",
    ".rs": "fn main() {}\n",
    ".rb": "puts 1\n",
    ".json": "{}\n",
    ".md": "# Example\n",
}
_OPTIONS = [{"label": word, "description": word} for word in ("Yes", "No")]
_QUESTION = {"question": "Go on?", "header": "Next", "options": _OPTIONS, "multiSelect": False}
INPUTS: dict[str, Keys] = {
    "NotebookEdit": {"notebook_path": f"{EXAMPLE}.ipynb", "cell_id": "a", "new_source": "1"},
    "Grep": {"pattern": EXAMPLE},
    "Glob": {"pattern": EXAMPLE},
    "WebFetch": {"url": "https://example.org/", "prompt": "Sum it up."},
    "WebSearch": {"query": "an example"},
    "Skill": {"skill": EXAMPLE},
    "TaskCreate": {"subject": "A task", "description": "Do it."},
    "TaskUpdate": {"taskId": "1", "status": "completed"},
    "TodoWrite": {"todos": [{"content": "Do it", "status": "pending", "activeForm": "Doing it"}]},
    "AskUserQuestion": {"questions": [_QUESTION]},
    "EnterPlanMode": {},
    "ExitPlanMode": {},
}
_TOOLS = ("Bash", "Write", "Edit", "Read", "Agent", *INPUTS)
_NOTEBOOK = (
    '{"cells": [{"id": "a", "cell_type": "code", "source": [], "metadata": {}}], '
    '"metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
)


class CannotFire(Exception):
    """Its message is the reason."""


def call_for(project: Project, handler: Handler) -> Keys:
    named, _, rest = str(handler.config.get("if", "")).strip().partition("(")
    tool, pattern = _tool_for(handler, named), rest.removesuffix(")")
    if handler.event == "PostToolUseFailure":
        return _failing_call(tool, pattern)
    if tool == "Bash":
        if command := pattern.replace(":*", "").replace("*", "example").strip():
            return {"bash": command}
        return {"bash": COMMAND, **({"really_run": True} if handler.event == "PostToolUse" else {})}
    if tool in ("Write", "Edit", "Read"):
        path = _path_for(pattern or "*", _ending_named_in(code_of(project, handler)))
        text = _CONTENTS.get(posixpath.splitext(path)[1], "Text.\n")
        return {
            "Write": {"write": path, "content": text},
            "Edit": {"setup": making(path, text), "edit": path, "old": text.strip(), "new": text},
            "Read": {"setup": making(path, text), "read": path},
        }[tool]
    if tool == "Agent":
        return {"subagent": pattern or "general-purpose"}
    needs: dict[str, Keys] = {
        "NotebookEdit": {"setup": making(f"{EXAMPLE}.ipynb", _NOTEBOOK)},
        "Skill": {"setup": making_a_command(EXAMPLE)},
        "ExitPlanMode": {"mode": "plan"},
    }
    return {**needs.get(tool, {}), "tool": tool, "input": INPUTS.get(tool, {})}


def making(path: str, text: str) -> str:
    """A case's `setup` that writes this file."""
    folder = posixpath.dirname(path)
    write = f"echo {shlex.quote(text.strip())} > {shlex.quote(path)}"
    return f"mkdir -p -- {shlex.quote(folder)} && {write}" if folder else write


def making_a_command(name: str) -> str:
    return making(f".claude/commands/{name}.md", "Say hello.")


def _tool_for(handler: Handler, named_by_the_rule: str) -> str:
    tools = [*_TOOLS, *_mcp_tools_like(handler.matcher)]
    if named_by_the_rule not in ("", "*"):
        tools = [each for each in _TOOLS if each == named_by_the_rule]
        tools += _mcp_tools_like(named_by_the_rule)
    elif handler.event == "PostToolUseFailure":
        tools.sort(key=lambda tool: tool not in ("Bash", "Read"))
    for tool in tools:
        if covers(handler.matcher, tool) or (tool == "Agent" and covers(handler.matcher, "Task")):
            return tool
    raise CannotFire("no call that the doctor can make up fits it")


def _mcp_tools_like(pattern: str) -> list[str]:
    plain = re.sub(r"(\.|\\w|\[[^\]]*\])?[*+]", "example", pattern)
    plain = re.sub(r"\((?:\?:)?([\w-]*)(\|[\w-]*)*\)", r"\1", plain)
    names = re.findall(r"mcp__[\w-]+", plain)
    return [name if name.count("__") > 1 else f"{name}__example" for name in names]


def _failing_call(tool: str, pattern: str) -> Keys:
    if tool == "Bash" and not pattern:
        return {"bash": "false", "really_run": True}
    if tool == "Read" and not pattern:
        return {"read": f"{EXAMPLE}-missing.txt"}
    raise CannotFire("the doctor has no harmless way to make such a call fail")


def _ending_named_in(code: str) -> str:
    """A formatter or a linter passes over all but its own kind of file."""
    endings = "|".join(ending[1:] for ending in _CONTENTS)
    named = re.search(rf"""(?:[*"'\\]\.|\.\()({endings})\b""", code)
    return f".{named[1]}" if named else ".txt"


def _path_for(pattern: str, ending: str) -> str:
    path = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", pattern.replace("**/", ""))
    path = re.sub(r"\*+", EXAMPLE, re.sub(r"(^|/)\*+$", rf"\1*{ending}", path))
    if path.startswith(("//", "~")) or ".." in path.split("/"):
        raise CannotFire("its `if` names a file outside the project")
    return posixpath.normpath(path).lstrip("/")
