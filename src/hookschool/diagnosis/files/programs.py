"""Programs that a hook needs and cannot find."""

import os
import re
import shutil
from collections.abc import Iterator

from hookschool.project.finding import Finding, quote
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.scripts import (
    code_of,
    place_in_source,
    script_of,
    source_of,
    words_of,
)

_SHELL_WORDS = re.compile(
    r"[\W]+|alias|break|builtin|case|cd|command|continue|declare|do|done|echo|elif|else|esac|eval"
    r"|exec|exit|export|false|fi|for|function|hash|if|kill|let|local|mapfile|popd|printf|pushd|pwd"
    r"|read|readarray|return|set|shift|shopt|source|test|then|trap|true|type|ulimit|umask|unset"
    r"|until|wait|while|python3?|claude"
)
# A program at the start of a command whose errors are thrown away.
_SILENCED = re.compile(
    r"(?:^|\$\(|[|;&])[ \t]*(?:(?:if|elif|then|else|do|while|!) +)*+([A-Za-z][\w.+-]*)[ \t]"
    r"(?:[^|;&'\"\n]|'[^'\n]*'|\"[^\"\n]*\")*?"
    r"(?:2>\s*/dev/null|&>\s*/dev/null|>\s*/dev/null\s+2>&1)",
    re.MULTILINE,
)


def _by_its_path(project: Project, program: str) -> str | None:
    """How to start the script of that name, if a hooks folder holds one."""
    for variable, folder in (("CLAUDE_PROJECT_DIR", project.root), ("HOME", project.home)):
        script = f".claude/hooks/{program}"
        if project.name_of(f"{folder}/{script}") in project.files:
            return f'"${variable}"/{script}'
    return None


def not_installed(project: Project, handler: Handler | None, program: str) -> Finding:
    problem = f"The hook needs the program {quote(program)}, which is not installed for it."
    if command := _by_its_path(project, program):
        problem = f"The shell looks for a bare name such as {quote(program)} only on its PATH."
        fix = f"Give the script's path: {quote(command)}."
    elif program == "jq":
        fix = (
            "Install it (`sudo apt install jq`, or `brew install jq` on macOS), "
            "or read the payload with `python3`."
        )
    else:
        fix = "Check the spelling, or install it with your system's package manager (apt, brew)."
    place = place_in_source(project, handler, re.escape(program))
    if handler and program in words_of(handler):
        place = handler.place()
    return Finding("execution", "missing program", place, problem, fix)


def _on_the_path(project: Project, program: str) -> bool:
    folders = project.env.get("PATH", project.path).split(os.pathsep)
    path = os.pathsep.join(os.path.join(project.root, folder) for folder in folders)
    return shutil.which(program, path=path) is not None


def missing_programs(project: Project, handler: Handler, *, silenced: bool) -> Iterator[Finding]:
    """What the files alone show. With `silenced`, also programs whose errors leave no trace."""
    source = source_of(project, handler)[1]
    code = code_of(project, handler)
    needed = [word for word in words_of(handler)[:1] if re.fullmatch(r"[\w.+-]+", word)]
    script = script_of(project, handler)
    shebang = re.match(r"#!\s*(?:/usr/bin/env\s+(?:-\S+\s+)*)?(\S+)", source)
    if script and script.direct and shebang:
        needed.append(shebang[1])
    if script is None or script.path.endswith(".sh") or (shebang and shebang[1].endswith("sh")):
        needed += re.findall(r"(?m)(?:^|\$\(|[|;&])\s*(jq)\s", code)
        needed += _SILENCED.findall(code) if silenced else []
    for program in dict.fromkeys(needed):
        name = re.escape(program)
        provided_for = re.search(
            rf"(command -v|which|type|hash) +{name}\b|\bPATH=|\b{name} *\(\)", code
        )
        found = os.path.exists(program) if "/" in program else _on_the_path(project, program)
        if not (found or provided_for or _SHELL_WORDS.fullmatch(program)):
            yield not_installed(project, handler, program)
