"""Why a handler's script cannot start, as far as its path and its file give that away."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import script_of


def script_faults(project: Project, handler: Handler) -> Iterator[Finding]:
    script = script_of(project, handler)
    if fault := _quoting_fault(handler):
        yield Finding("execution", "path is not expanded", handler.place(), *fault)
        return
    if script is None or script.name is None:
        return
    if " " in project.root and handler.words is None and _splits(handler.command):
        yield Finding(
            "execution",
            "unquoted project path",
            handler.place(),
            "The project's path holds a space and `$CLAUDE_PROJECT_DIR` is not quoted, "
            "so the shell cuts the path in two.",
            'In JSON, write `\\"$CLAUDE_PROJECT_DIR\\"`.',
        )
    elif script.name not in project.files:
        if not re.search(r"\|\|\s*(true|:|exit 0)\b", handler.command):  # then it is optional
            yield _missing(project, handler, script.name)
    else:
        yield from _file_faults(project, script.name, script.direct)


def _quoting_fault(handler: Handler) -> tuple[str, str] | None:
    if handler.words is None:
        if re.match(r"(\S+ +)?'\$\{?CLAUDE_PROJECT_DIR", handler.command):
            problem = "Single quotes keep the shell from filling in `$CLAUDE_PROJECT_DIR`."
            return problem, 'Use double quotes. In JSON they are written `\\"`.'
    elif any(re.match(r"[\"']\$\{?CLAUDE_|\$CLAUDE_\w+/", word) for word in handler.words[:2]):
        problem = "With `args` there is no shell, so quotes and a bare `$NAME` stay in the path."
        return problem, "Write `${NAME}`, with its braces and without quotes."
    return None


def _splits(command: str) -> bool:
    unquoted = re.sub(r"""'[^']*'|"(\\.|[^"\\])*\"""", "", command)
    return "CLAUDE_PROJECT_DIR" in unquoted


def missing_scripts(project: Project, handlers: Sequence[Handler]) -> Iterator[Finding]:
    """One finding for all that are missing from one folder, since one slip explains them."""
    by_folder: dict[str, list[tuple[str, Finding]]] = {}
    for handler in handlers:
        script = script_of(project, handler)
        for fault in script_faults(project, handler):
            if script and script.name and fault.kind == "script not found":
                folder = "".join(re.findall(r"[^/]*/", script.name)[:2])
                by_folder.setdefault(folder, []).append((script.name, fault))
    for (name, first), *others in by_folder.values():
        if others:
            names = {name, *(other for other, _ in others)}
            folder = posixpath.commonpath(list(map(posixpath.dirname, names))) or "."
            more = f"{len(others) + 1} hooks name scripts in {quote(folder)} that are not there."
            first = replace(first, problem=f"{first.problem} In all, {more}")
        yield first


def _missing(project: Project, handler: Handler, name: str) -> Finding:
    def stem(path: str) -> str:
        return re.sub(r"[-_]", "", posixpath.splitext(posixpath.basename(path))[0].lower())

    parts = name.split("/")
    endings = ["/".join(parts[at:]) for at in range(1, len(parts))]
    moved = [each for each in endings if each in project.files]
    alike = [other for other in project.files if stem(other) == stem(name)]
    if moved and name.startswith(project.home_folder):
        fix = f"The project has {quote(moved[0])}: copy it there, or correct the path."
    elif moved or len(alike) == 1:
        fix = f"There is a {quote((moved or alike)[0])}: correct the path."
    else:
        fix = "Correct the path."
    problem = f"The command names {quote(name)}, and there is no such file."
    return Finding("execution", "script not found", handler.place(), problem, fix)


def _file_faults(project: Project, name: str, direct: bool) -> Iterator[Finding]:
    file = project.files[name]
    first_line = file.data.partition(b"\n")[0]
    is_python = name.endswith(".py") or b"python" in first_line
    is_shell = name.endswith(".sh") or first_line.rstrip().endswith(b"sh")
    if direct and not file.executable:
        yield Finding(
            "execution",
            "script has no run bit",
            Place(name),
            f"`{name}` is not executable, so the shell cannot start it.",
            f"Give it the run bit: `chmod +x {shlex.quote(name)}`.",
        )
    if first_line.endswith(b"\r") and (is_shell or (direct and first_line.startswith(b"#!"))):
        yield Finding(
            "execution",
            "Windows line endings",
            Place(name, 1),
            f"`{name}` has Windows line endings (CRLF). The invisible carriage return becomes "
            "part of the `#!` line and of every shell command.",
            "Save it with LF line endings.",
        )
    if direct and first_line.startswith(b"\xef\xbb\xbf#!"):
        problem = f"`{name}` starts with a byte order mark (BOM), which hides its `#!` line."
        fix = "Save it as UTF-8 without a BOM."
        yield Finding("execution", "BOM before the #! line", Place(name, 1), problem, fix)
    elif direct and is_python and not first_line.startswith(b"#!"):
        problem = f"`{name}` has no `#!` line at the very top, so it is run as a shell script."
        fix = "Make `#!/usr/bin/env python3` its first line."
        yield Finding("execution", "no #! line", Place(name, 1), problem, fix)
