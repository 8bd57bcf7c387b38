"""Crashes that Claude Code does not report, since they end in exit 2 or in exit 0."""

import ast
import posixpath
import re

from hookschool.harness import HookRun
from hookschool.project.project import Project
from hookschool.project.scripts import code_of, source_of

# What shells and Python say when they give up. They exit 2, which Claude Code reads as a block.
_GAVE_UP = re.compile(
    r"(?m)^(?:(?P<culprit>.*?)(?:: -c|: eval)?: (?:line )?\d+: (?:[Ss]yntax error|unexpected EOF"
    r"|[Cc]an(?:not|'t) open|Illegal |Bad subst|set: |.*parameter not set|cannot create)"
    r"|.*can't open file|error: Failed to spawn).*$"
)
# The handler's own command did not start, and `|| exit 2` made a block of that.
_NEVER_STARTED = re.compile(
    r"(?m)^/bin/sh: (?:(?:line )?1: )?[./]\S.*: (?:not found|No such file.*|Permission denied)$"
)
_SHELLS = ("sh", "bash", "dash", "zsh")
_CHECKS_SYNTAX = re.compile(r"(?<![\w.])(?:ba|da|z)?sh\W{1,4}-n\b.*")
_FAILED_IMPORT = re.compile(
    r"(?:No module named|Cannot find (?:module|package)|cannot import name \S+ from) "
    r"\\?['\"]?(?P<module>[\w.@/-]+)[^\n\"]*"
)
EXITS_2 = r"(?i:exit\W{0,2}2\b|return 2\b|exitCode = 2\b)"


def crash_behind_block(project: Project, hook: HookRun) -> str | None:
    """The error, if a hook's exit 2 was a crash and not a decision.

    A linter or a test gate passes on the same words, about code that is not its own.
    """
    if hook.exit_code != 2:
        return None
    if never_started := _NEVER_STARTED.search(hook.stderr):
        return never_started[0]
    errors = _GAVE_UP.finditer(hook.stderr)
    own = (each for each in errors if _is_its_own(project, hook, each["culprit"]))
    return next((error[0] for error in own), None)


def _is_its_own(project: Project, hook: HookRun, culprit: str | None) -> bool:
    """`culprit` is the file or the shell that an error names."""
    handler = project.handler_of(hook)
    if culprit is None or handler is None:
        return True
    script, base = source_of(project, handler)[0], posixpath.basename(culprit)
    code = f"{handler.command}\n{code_of(project, handler)}"
    if culprit == "/bin/sh" or base == posixpath.basename(script or ""):
        return True
    if base in _SHELLS:
        return not _CHECKS_SYNTAX.search(code)
    if base in str(hook.payload.get("tool_input", "")):
        return False
    is_started = base in _CHECKS_SYNTAX.sub("", code)
    is_among_hooks = "/hooks/" in culprit or ".claude/" in culprit
    if is_among_hooks:
        return is_started or not _CHECKS_SYNTAX.search(code)
    return is_started and not re.search(EXITS_2, code)


def failed_import(project: Project, hook: HookRun) -> str | None:
    """The error, if a hook could not load its own code, said so, and still exited 0."""
    if hook.exit_code != 0 or hook.decision:
        return None
    for error in _FAILED_IMPORT.finditer(f"{hook.stderr}\n{hook.stdout}"):
        code = code_of(project, project.handler_of(hook))
        module = error["module"].rstrip(".")
        imported = rf"""\b(import|from|require)\b[\w ,(]*['"]?(?<![\w.]){re.escape(module)}\b"""
        is_an_echo = error[0] in hook.stdin
        if not is_an_echo and re.search(imported, code) and not _does_without(code, module):
            return error[0]
    return None


def _does_without(code: str, module: str) -> bool:
    """Whether it is Python that catches the import's failure, and carries on with its job."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return False
    for attempt in (node for node in ast.walk(tree) if isinstance(node, ast.Try)):
        imports = (each for each in attempt.body if isinstance(each, ast.Import | ast.ImportFrom))
        if attempt.handlers and any(module in ast.unparse(each) for each in imports):
            is_all_of_it = any(isinstance(node, ast.Call) for node in ast.walk(attempt.body[-1]))
            handling = "\n".join(map(ast.unparse, attempt.handlers))
            return not (is_all_of_it or re.search(r"\b(exit\(|return\b|raise\b)", handling))
    return False
