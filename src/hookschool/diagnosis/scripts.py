"""The script behind a command handler, and what its file alone gives away."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from hookschool.diagnosis.finding import Finding, Place, quote
from hookschool.diagnosis.project import Handler, Project

_INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|ruby|perl|uv|bun|deno|tsx|pwsh")
_SCRIPT_NAME = re.compile(r"^[^-<>@].*(\.(sh|bash|py|[cm]?[jt]s|rb|pl|ps1);?$|/hooks/)")
_PROJECT_DIR = r"\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(:?-[^}]*)?\}"
_GIT_ROOT = r"\$\(git rev-parse --show-toplevel[^()]*\)"
_PLUGIN_ROOT = r"\$CLAUDE_PLUGIN_ROOT\b|\$\{CLAUDE_PLUGIN_ROOT(:?-[^}]*)?\}"


@dataclass(frozen=True)
class Script:
    path: str  # as the command gives it, with variables filled in
    name: str | None  # its key in the project's files; None if it lies elsewhere
    direct: bool  # started by its own #! line, not by an interpreter that the command names


def words_of(handler: Handler) -> list[str]:
    """A command handler's words, from its program on. Empty if they cannot be told."""
    return _folder_and_words(handler)[1]


def _folder_and_words(handler: Handler) -> tuple[str, list[str]]:
    """With the folder that the command changes to before it starts its script."""
    if handler.config.get("type") != "command":
        return "", []
    try:
        words = handler.words or shlex.split(re.sub(_GIT_ROOT, "${GIT_ROOT}", handler.command))
    except ValueError:
        return "", []
    folder = ""
    if words[:1] == ["cd"] and words[2:3] == ["&&"]:
        folder, words = words[1], words[3:]
    words = list(dropwhile(re.compile(r"\w+=|exec$|(/usr/bin/)?env$").match, words))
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
    word = words[0].rstrip(";")
    word = word if word[0] in "$~" else posixpath.join(folder, word)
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
    """What a handler runs, with its comment lines left blank."""
    return re.sub(r"(?m)^[ \t]*#.*$", "", source_of(project, handler)[1])


def place_in_source(project: Project, handler: Handler | None, pattern: str = "") -> Place:
    """The first line of the handler's script that matches, or failing that the handler itself."""
    name, text = source_of(project, handler)
    if name is None:
        return handler.place() if handler else Place()
    return place_in_text(name, text, pattern)


def place_in_text(name: str, text: str, pattern: str) -> Place:
    for number, line in enumerate(text.split("\n"), 1):
        if pattern and not line.lstrip().startswith("#") and re.search(pattern, line):
            return Place(name, number)
    return Place(name)


def place_in_traceback(project: Project, text: str) -> Place | None:
    """The last frame that is in one of the project's own files."""
    for path, line in reversed(re.findall(r'File "(.*?)", line (\d+)', text)):
        if (name := project.name_of(path)) in project.files:
            return Place(name, int(line))
    return None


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
