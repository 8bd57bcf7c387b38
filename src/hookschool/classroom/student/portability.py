"""What may work on the student's machine and not on the grader's, which no run here can show."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from hookschool.classroom.programs import EVERYWHERE, REQUIRED, is_installed
from hookschool.harness import File, Files
from hookschool.project.scripts import interpreter_in
from hookschool.project.shell import bashisms_in, commands_in

# The packages that the course teaches, and those that they are built on.
_PACKAGES = {*sys.stdlib_module_names, "claude_agent_sdk", "mcp", "anyio", "pydantic"}
# After `sed -i`, an empty word.
_MACOS_ONLY = re.compile(r"sed -i $|sed -i  |stat -f ?%|date (-u )?-[jv]")


def cautions(files: Files, starter: Files) -> list[str]:
    """One sentence for each cause that the starter does not have too."""
    supplied = set(_causes(starter))
    return [cause for cause in dict.fromkeys(_causes(files)) if cause not in supplied]


def _causes(files: Files) -> Iterator[str]:
    commands = [(name, line) for name, file in files.items() for line in _commands(name, file)]
    for name, line in commands:
        yield from _in_shell(name, line, under_sh=True)
    for name, file in files.items():
        interpreter = interpreter_in(file.text)
        yield from _of_program(name, interpreter)
        if name.endswith(".py") or "python" in interpreter:
            yield from _in_python(name, file.text, files)
        elif name.endswith(".sh") or interpreter.endswith("sh"):
            shell = _shell_given(name, [line for _, line in commands]) or interpreter or "sh"
            yield from _in_shell(name, file.text, under_sh=PurePosixPath(shell).name == "sh")
    for name, line in commands:
        yield from _wrong_case(name, line, files)


def _commands(name: str, file: File) -> list[str]:
    """The command lines in a settings file."""
    found: list[object] = []
    if name.endswith(".json"):
        with suppress(ValueError, RecursionError):
            json.loads(file.text, object_hook=lambda fields: found.append(fields.get("command")))
    return [command for command in found if isinstance(command, str)]


def _shell_given(script: str, lines: list[str]) -> str:
    """The shell that a command starts this script with, whatever its first line says."""
    for command in (command for line in lines for command in commands_in(line)):
        given = (PurePosixPath(word).name for word in command.words[1:])
        if command.program.endswith("sh") and PurePosixPath(script).name in given:
            return command.program
    return ""


def _in_shell(name: str, text: str, under_sh: bool) -> Iterator[str]:
    if under_sh and (found := next(bashisms_in(text), None)):
        yield (
            f"`{name}` uses `{found[1]}` under `sh`. That is bash's, and a grader's `sh` may not "
            "be bash. Put it in a script with `#!/usr/bin/env bash`."
        )
    for command in commands_in(text):
        if only := _MACOS_ONLY.match(" ".join(command.words)):
            yield f"`{name}` uses `{only[0].strip()}` as on macOS, which fails on a grader's Linux."
        yield from _of_program(name, command.program)


def _of_program(name: str, program: str) -> Iterator[str]:
    path = PurePosixPath(program)
    if program in REQUIRED and not is_installed(program):
        yield f"`{name}` runs `{program}`, which graders have. Install it to see your real score."
    elif path.is_absolute():
        is_system = str(path.parent) in ("/bin", "/usr/bin") and not path.name.startswith("python")
        if path.parent.name in ("bin", "sbin") and not (is_system and path.name in EVERYWHERE):
            yield f"`{name}` runs `{program}`, which on a grader may be missing or another version."
    elif program not in EVERYWHERE and "/" not in program and program and is_installed(program):
        yield f"`{name}` runs `{program}`, which a grader may lack."


def _in_python(name: str, text: str, files: Files) -> Iterator[str]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return  # it fails here too
    local = {part.removesuffix(".py") for other in files for part in other.split("/")}
    for node in ast.walk(tree):
        for module in _imported(node):
            if (package := module.partition(".")[0]) not in _PACKAGES | local:
                yield f"`{name}` imports `{package}`, which a grader may lack."
        yield from _in_shell(name, _started(node), under_sh=False)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    return []


def _started(node: ast.AST) -> str:
    """The program or the command line, if this is a call that starts one."""
    starts = r"subprocess\.\w+|os\.(system|popen)"
    if isinstance(node, ast.Call) and node.args and re.fullmatch(starts, ast.unparse(node.func)):
        first = node.args[0]
        if isinstance(first, ast.List | ast.Tuple) and first.elts:
            first = first.elts[0]
        if isinstance(first, ast.Constant) and isinstance(first.value, str):
            return first.value
    return ""


def _wrong_case(name: str, command: str, files: Files) -> Iterator[str]:
    for other in files:
        if other.lower() in command.lower() and other not in command:
            yield f"`{name}` spells `{other}` in another letter case, which a grader tells apart."
