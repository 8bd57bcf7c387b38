"""The script behind a command handler, and places in it."""

import posixpath
import re
from dataclasses import dataclass

from hookschool.project.finding import Place
from hookschool.project.handler import Handler
from hookschool.project.project import Project
from hookschool.project.shell import Command, commands_in

_INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|ruby|perl|uv|bun|deno|tsx|pwsh")
_SCRIPT_NAME = re.compile(r"^[^-<>@].*(\.(sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$|/hooks/)")
_PROJECT_DIR = r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(:?-[^}]*)?\}"
_BY_ENDING = {".py": "python", ".js": "node", ".mjs": "node", ".cjs": "node"}
MAX_LINE = 4000  # a longer one is generated code, and too slow to search
OVERLONG = rf"^.{{{MAX_LINE + 1},}}$"
_GIT_ROOT = r"\$\(git rev-parse --show-toplevel[^()]*\)"
_PLUGIN_ROOT = r"\$CLAUDE_PLUGIN_ROOT\b|\$\{CLAUDE_PLUGIN_ROOT(:?-[^}]*)?\}"


@dataclass(frozen=True)
class Script:
    path: str  # as the command gives it, with variables filled in
    name: str | None  # its key in the project's files; None if it lies elsewhere
    direct: bool  # started by its own #! line, not by an interpreter that the command names


def commands_of(handler: Handler) -> list[Command]:
    """Those of a handler in shell form, without the ones inside `$(...)`."""
    if handler.config.get("type") != "command" or handler.words is not None:
        return []
    return [command for command in commands_in(handler.command) if not command.is_captured]


def main_command(handler: Handler) -> Command | None:
    """The first one, unless that only changes folder."""
    return next((each for each in commands_of(handler) if each.program != "cd"), None)


def bare_variables(handler: Handler) -> list[str]:
    return [name for command in commands_of(handler) for name in command.bare_variables]


def words_of(handler: Handler) -> list[str]:
    """A command handler's words, from its program on. Empty if they cannot be told."""
    return _folder_and_words(handler)[1]


def _folder_and_words(handler: Handler) -> tuple[str, list[str]]:
    """With the folder that the command changes to before it starts its script."""
    if handler.config.get("type") != "command":
        return "", []
    lines = [handler.words] if handler.words else [each.words for each in commands_of(handler)]
    lines = [[re.sub(_GIT_ROOT, "${GIT_ROOT}", word) for word in line] for line in lines[:2]]
    folder = "".join(lines.pop(0)[1:2]) if lines and lines[0][:1] == ["cd"] else ""
    words = lines[0] if lines else []
    for at, word in enumerate(words):
        if words[0].endswith(("uv", "bun")) and re.match(r"--(directory|cwd)(=|$)", word):
            given = word.partition("=")[2]
            folder = given or "".join(words[at + 1 : at + 2])
            return folder, words[:at] + words[at + (1 if given else 2) :]
    return folder, words


def script_of(project: Project, handler: Handler) -> Script | None:
    folder, words = _folder_and_words(handler)
    if any("$(" in word or "`" in word for word in words[:2]):
        return None
    direct = not (words and _INTERPRETER.fullmatch(posixpath.basename(words[0])))
    if not direct:
        inline = any(re.fullmatch(r"-\w?[cme]|--eval", word) for word in words[1:3])
        words = [] if inline else [word for word in words[1:] if _SCRIPT_NAME.search(word)]
    if not words or (direct and "/" not in words[0]):
        return None
    word = words[0] if words[0][0] in "$~" else posixpath.join(folder, words[0])
    if root := handler.source.plugin_root:
        word = re.sub(_PLUGIN_ROOT, lambda _: root, word)
    return script_at(
        project, word.replace("${GIT_ROOT}", project.repository or project.root), direct
    )


def script_at(project: Project, word: str, direct: bool = False) -> Script | None:
    path = re.sub(_PROJECT_DIR, lambda _: project.root, word)
    path = re.sub(r"^(~|\$\{?HOME\}?)(?=/)", lambda _: project.home, path)
    return None if re.search(r"[$`]", path) else Script(path, _key_for(project, path), direct)


def _key_for(project: Project, path: str) -> str | None:
    """Anywhere else, a path is the system's business."""
    folders = (project.repository, project.config_folder, *(p.folder for p in project.plugins))
    key = project.key_of(path)
    is_ours = any(key.startswith(f"{folder}/") for folder in folders if folder)
    return key if is_ours else project.name_of(path)


def source_of(project: Project, handler: Handler | None) -> tuple[str | None, str]:
    """The name and text of what a handler runs: its script, or else its inline command."""
    script = script_of(project, handler) if handler else None
    if script and script.name and script.name in project.files:
        return script.name, project.files[script.name].text
    return None, handler.command if handler else ""


def code_of(project: Project, handler: Handler | None) -> str:
    """What a handler runs, with its comment lines and its overlong ones left blank."""
    return re.sub(rf"(?m)^[ \t]*#.*$|{OVERLONG}", "", source_of(project, handler)[1])


def language_of(project: Project, handler: Handler) -> str:
    """`sh`, `bash`, `python`, `node` or the like, for what `source_of` gives. Empty if unknown."""
    script, (name, text) = script_of(project, handler), source_of(project, handler)
    if script is None or name is None:
        is_a_line = handler.config.get("type") == "command" and handler.words is None
        return "sh" if is_a_line and handler.config.get("shell") != "powershell" else ""
    program = posixpath.basename(interpreter_in(text) if script.direct else words_of(handler)[0])
    if program in ("sh", "bash"):
        return program
    if program in ("bun", "deno", "tsx"):
        return ""
    return _BY_ENDING.get(posixpath.splitext(name)[1]) or program.rstrip("0123456789.")


def interpreter_in(script: str) -> str:
    """The program that its `#!` line names."""
    found = re.match(r"#!\s*(?:/usr/bin/env\s+(?:-\S+\s+)*)?(\S+)", script)
    return found[1] if found else ""


def place_in_source(project: Project, handler: Handler | None, pattern: str = "") -> Place:
    """The first line of the handler's script that matches, or failing that the handler itself."""
    name, text = source_of(project, handler)
    if name is None:
        return handler.place() if handler else Place()
    return place_in_text(name, text, pattern)


def place_in_text(name: str, text: str, pattern: str) -> Place:
    for number, line in enumerate(text.split("\n"), 1):
        is_code = len(line) <= MAX_LINE and not line.lstrip().startswith("#")
        if pattern and is_code and re.search(pattern, line):
            return Place(name, number)
    return Place(name)


def place_in_traceback(project: Project, text: str) -> Place | None:
    """The last frame that is in one of the project's own files."""
    for path, line in reversed(re.findall(r'File "(.*?)", line (\d+)', text)):
        if (name := project.name_of(path)) in project.files:
            return Place(name, int(line))
    return None
