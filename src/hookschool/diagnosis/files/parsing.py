"""Syntax errors in a hook's code, as the language's own parser sees them. Nothing is executed."""

import ast
import posixpath
import re
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from functools import cache

from hookschool.harness import SYSTEM_PATH
from hookschool.project.finding import Finding, Place, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import place_in_source, script_of, source_of, words_of

_SECONDS = 20
_BY_ENDING = {".py": "python", ".js": "node", ".mjs": "node", ".cjs": "node"}
# The hook's Python may be newer than ours.
_NEWER_PYTHON = re.compile(r"""\b[rR]?[ft][rR]?["']|^\s*(type \w|(def|class) \w+\[|except \w+,)""")
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?m:(?:^|\s)#.*$)""")
_BASH_ONLY = re.compile(r"(?m)(?:^|[;&|(!]|\b(?:if|elif|while|then))\s*(\[\[|source)\s")

Error = tuple[int, str]


def syntax_faults(project: Project, handler: Handler) -> Iterator[Finding]:
    if handler.config.get("type") != "command" or handler.config.get("shell") == "powershell":
        return
    if handler.words is None:
        yield from _faults(project, handler, None, handler.command, "sh")
    name, text = source_of(project, handler)
    if name and "\r" not in text:
        yield from _faults(project, handler, name, text, _language(project, handler, name, text))


def _language(project: Project, handler: Handler, name: str, text: str) -> str:
    script = script_of(project, handler)
    shebang = re.match(r"#!\s*(?:/usr/bin/env\s+(?:-\S+\s+)*)?(\S+)", text)
    if script and script.direct:
        program = posixpath.basename(shebang[1]) if shebang else ""
    else:
        program = posixpath.basename(words_of(handler)[0])
    if program in ("sh", "bash"):
        return program
    if program in ("bun", "deno", "tsx"):
        return ""
    return _BY_ENDING.get(posixpath.splitext(name)[1]) or program.rstrip("0123456789.")


def _faults(
    project: Project, handler: Handler, name: str | None, text: str, language: str
) -> Iterator[Finding]:
    error = _error_in(text, language)
    bashism = _BASH_ONLY.search(_QUOTED.sub("''", text)) if language == "sh" else None
    if (bashism and not _sh_is_bash()) or (
        error and language == "sh" and not _error_in(text, "bash")
    ):
        what = bashism[1] if bashism else error[1] if error else ""
        problem = f"This is bash syntax, and `sh` runs it: {quote(what)}."
        if name:
            place = place_in_source(project, handler, r"\[\[|<<<|\bsource\b")
            fix = "Start it with `#!/usr/bin/env bash`, and do not put `sh` before it."
        else:
            place, fix = handler.place(), "Move it to a script that starts `#!/usr/bin/env bash`."
        yield Finding("execution", "bash syntax run by sh", place, problem, fix)
    elif error:
        place = Place(name, error[0]) if name else handler.place()
        problem = f"The hook has a syntax error: {quote(error[1])}."
        fix = "It exits 1 every time, which Claude Code reports and then ignores."
        if language.endswith("sh"):
            fix = "A shell that cannot read its script exits 2, which looks like a block."
        yield Finding("execution", "syntax error", place, problem, fix)


@cache
def _error_in(text: str, language: str) -> Error | None:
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
