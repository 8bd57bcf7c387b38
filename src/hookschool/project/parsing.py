"""Syntax errors in a hook's code, as the language's own parser sees them. Nothing is executed."""

import ast
import re
import shutil
import subprocess
import warnings
from functools import cache

from hookschool.harness import SYSTEM_PATH
from hookschool.project.shell import bashisms_in

_SECONDS = 20
# The hook's Python may be newer than ours.
_NEWER_PYTHON = re.compile(r"""\b[rR]?[ft][rR]?["']|^\s*(type \w|(def|class) \w+\[|except \w+,)""")

Error = tuple[int, str]  # a line, and what is wrong there


def bashism_under_sh(text: str) -> Error | None:
    """What this machine's `sh` cannot run, and bash can."""
    found = list(bashisms_in(text))
    unknown_commands = [each for each in found if each[1] in ("[[", "source")]
    if unknown_commands and not _sh_is_bash():
        return unknown_commands[0]
    error = syntax_error_in(text, "sh")
    if error is None or syntax_error_in(text, "bash"):
        return None
    return next((each for each in found if each[0] == error[0]), error)


@cache
def syntax_error_in(text: str, language: str) -> Error | None:
    if language == "python":
        return _python_error(text)
    if language == "node":
        kinds = ("commonjs", "module")
        errors = [_complaint(text, "node", "--check", f"--input-type={kind}") for kind in kinds]
        return max(filter(None, errors)) if all(errors) else None
    if language == "bash":
        return _complaint(text, "bash", "-n", "-O", "extglob")
    return _complaint(text, "/bin/sh", "-n") if language == "sh" else None


def _python_error(text: str) -> Error | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        may_be_newer = "f-string" in error.msg or (
            _NEWER_PYTHON.search(error.text or "") and not _is_wrong_without_strings(error)
        )
        return None if may_be_newer else (error.lineno or 1, error.msg)
    except (ValueError, RecursionError, MemoryError):
        return None
    return None


def _is_wrong_without_strings(error: SyntaxError) -> bool:
    return isinstance(error, IndentationError) or "never closed" in error.msg


@cache
def _sh_is_bash() -> bool:
    return subprocess.run(["/bin/sh", "-c", "[[ a ]]"], capture_output=True, env={}).returncode == 0


def _complaint(text: str, program: str, *flags: str) -> Error | None:
    """From the system's own programs only: the user's PATH may lead into the project."""
    found = shutil.which(program, path=SYSTEM_PATH)
    if found is None:
        return None
    try:
        done = subprocess.run(
            [found, *flags],
            input=text.encode(errors="replace"),
            capture_output=True,
            cwd="/",
            env={},
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return None
    said = done.stderr.decode(errors="replace")
    error = re.search(
        r"(?s)\[stdin\]:(\d+).*?SyntaxError: ([^\n]*)|: (?:line )?(\d+): ([^\n]*)", said
    )
    if done.returncode == 0 or error is None:
        return None
    return min(int(error[1] or error[3]), len(text.splitlines())), error[2] or error[4]
