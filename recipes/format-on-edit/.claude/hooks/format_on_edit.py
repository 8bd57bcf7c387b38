#!/usr/bin/env python3
"""Format each file that Claude writes, with the formatter that the project is set up for.

Limits:
- It knows Ruff, Black, Prettier and gofmt, and installs nothing. Where none is set up, it does
  nothing.
- It formats the whole file, so the first edit of an untidy one makes a large diff.
- It does not see files that Bash changes, and leaves those outside the project alone.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

WEB = ".js .jsx .mjs .cjs .ts .tsx .vue .css .scss .html .json .md .yaml .yml"
PRETTIER = {".prettierrc*": "", "prettier.config.*": "", "package.json": '"prettier"'}
# The command, the endings that it formats, and the files (holding this text) that show it is used.
FORMATTERS = [
    ("ruff format --force-exclude", ".py .pyi", {"*ruff.toml": "", "pyproject.toml": "[tool.ruff"}),
    ("black --quiet", ".py .pyi", {"pyproject.toml": "[tool.black"}),
    ("prettier --write", WEB, PRETTIER),
    ("gofmt -w", ".go", {"go.mod": ""}),
]
SECONDS = 20


def formatter_for(path, folders):
    """The command, and the nearest folder that is set up for it."""
    for folder in folders:
        for command, endings, signs in FORMATTERS:
            if path.suffix.lower() in endings.split() and any(
                text.encode() in file.read_bytes()
                for pattern, text in signs.items()
                for file in folder.glob(pattern)
            ):
                return command.split(), folder
    return None, None


def tell_claude(text):
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}


def format_file(path, project):
    folders = [folder for folder in path.parents if folder.is_relative_to(project)]
    command, folder = formatter_for(path, folders)
    if command is None or not path.is_file():
        return None
    name, shown = command[0], path.relative_to(project)
    own = [str(each / tools) for each in folders for tools in (".venv/bin", "node_modules/.bin")]
    program = shutil.which(name, path=os.pathsep.join([*own, *os.get_exec_path()]))
    if program is None:
        return {"systemMessage": f"{shown} was not formatted: {name} is not installed."}
    before = path.read_bytes()
    try:
        result = subprocess.run(
            [program, *command[1:], path], cwd=folder, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        return {"systemMessage": f"{shown} was not formatted: {name} took over {SECONDS} s."}
    if result.returncode != 0:
        complaint = (result.stderr or result.stdout).decode(errors="replace")[:2000]
        return tell_claude(f"{name} could not format {shown}:\n{complaint}")
    if path.read_bytes() != before:
        return tell_claude(f"{name} reformatted {shown}. Read it again before you edit it.")
    return None


if __name__ == "__main__":
    payload = json.load(sys.stdin.buffer)
    edited = Path(payload["cwd"], payload["tool_input"]["file_path"]).resolve()
    if answer := format_file(edited, Path(os.environ["CLAUDE_PROJECT_DIR"]).resolve()):
        print(json.dumps(answer))
