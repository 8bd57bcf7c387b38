"""The temporary copy that a probe runs in, so that what hooks write misses the real project."""

import copy
import json
import os
import posixpath
import re
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookschool.diagnosis.disk import HOME_FOLDER, is_credential
from hookschool.diagnosis.located import Located, objects_in
from hookschool.diagnosis.project import SHARED, Handler, Project
from hookschool.diagnosis.scripts import script_at
from hookschool.diagnosis.shape import handler_flaws
from hookschool.harness import File, Files
from hookschool.harness.files import CLUTTER, MAX_FILES, MAX_TREE_BYTES

# Too big to copy, and hooks run programs from them.
_LINKED = ("node_modules", ".venv", "venv")
_NOT_A_SOURCE = ("todos", "projects", "worktrees")
# Settings that would start a program or a download, or that put the session in a sandbox.
_LEFT_OUT = re.compile(
    r"\w+(Helper|Refresh|Export)|enabledPlugins|extraKnownMarketplaces|sandbox|statusLine|agent"
)
_SECRET_VARIABLE = re.compile(r"(?i)(key|token|secret|password|headers)$")


def files_for(project: Project, handlers: Sequence[Handler]) -> Files:
    """The hooks' own files first, then as much of the project as fits, from the top down."""
    files: dict[str, File] = {}
    for name in set(project.settings_names) - set(project.managed):
        place = HOME_FOLDER + SHARED if name == project.user_settings else name
        files[place] = _settings_for(project, name)
    scripts = [name for handler in handlers for name in _named_by(project, handler)]
    folders = [*map(posixpath.dirname, scripts), ".claude/hooks"]
    if not Path(project.home).is_relative_to(project.root):
        folders += [".claude", ""]
    # A folder such as ~ or ~/.claude holds far more than hooks.
    own = [f for f in folders if "hooks" in f or (not f.startswith("~") and "" in folders)]
    room = MAX_TREE_BYTES
    for name in (*scripts, *(name for folder in own for name in _breadth_first(project, folder))):
        if name not in files and name != ".mcp.json" and len(files) < 2 * MAX_FILES:
            wanted = name in scripts or room > 0
            files[name] = project.files.get(name, File(b"")) if wanted else File(b"")
            room -= len(files[name].data)
    return files | _servers_for(project, handlers)


def _named_by(project: Project, handler: Handler) -> Iterator[str]:
    try:
        words = handler.words or shlex.split(handler.command)
    except ValueError:
        return
    for word in words:
        for piece in (word, *re.split(r"[\s;&|<>()'\"]+", word)):
            script = script_at(project, piece)
            name = script.name if script else None
            if name in project.files and name and not set(_LINKED) & set(name.split("/")[:1]):
                yield name


def _breadth_first(project: Project, top: str) -> Iterator[str]:
    waiting, count = deque([top]), 0
    while waiting and count < MAX_FILES:
        folder = waiting.popleft()
        real = Path(project.home, folder[2:]) if folder[:1] == "~" else Path(project.root, folder)
        with suppress(OSError):
            entries = sorted(os.scandir(real), key=lambda entry: entry.name)
            if not entries:
                yield posixpath.join(folder, ".keep")
            for entry in entries[:MAX_FILES]:
                name = posixpath.join(folder, entry.name)
                skipped = (*CLUTTER, *_LINKED, *(_NOT_A_SOURCE if folder == ".claude" else ()))
                count += 1
                if entry.name in skipped or name == "~":
                    continue
                if entry.is_file():
                    yield name
                elif entry.is_dir(follow_symlinks=False) and not is_credential(f"{name}/"):
                    waiting.append(name)


def _settings_for(project: Project, name: str) -> File:
    """Only `PreToolUse` hooks stay. So does whatever is malformed, for Claude Code to judge."""
    if name not in project.settings:
        return project.files[name]
    top = copy.deepcopy(project.settings[name])
    kept = {key: value for key, value in top.items() if not _LEFT_OUT.fullmatch(key)}
    for event, groups in top["hooks"].items() if isinstance(top.get("hooks"), Located) else ():
        for group in objects_in(groups) if event != "PreToolUse" else ():
            if handlers := objects_in(group.get("hooks")):
                group["hooks"] = [each for each in handlers if any(handler_flaws(each))]
    if isinstance(env := kept.get("env"), Located):
        kept["env"] = {k: "withheld" if _SECRET_VARIABLE.search(k) else v for k, v in env.items()}
    return File(json.dumps(kept, ensure_ascii=False).encode(errors="replace"))


def _servers_for(project: Project, handlers: Sequence[Handler]) -> dict[str, File]:
    """The MCP servers that these handlers call, and no others."""
    wanted = [handler.config["server"] for handler in handlers if "server" in handler.config]
    servers: dict[str, Any] = {}
    with suppress(ValueError, LookupError, TypeError):
        listed = json.loads(project.files[".mcp.json"].text)["mcpServers"] if wanted else {}
        servers = {name: listed[name] for name in wanted if name in listed}
    return {".mcp.json": File(json.dumps({"mcpServers": servers}).encode())} if servers else {}


def setup_for(project: Project) -> str:
    """Shell that gives the copy the project's branch, and the programs that it has installed."""
    lines = []
    with suppress(OSError, UnicodeError):
        head = Path(project.root, ".git", "HEAD").read_text(encoding="utf-8")
        if branch := re.match(r"ref: refs/heads/(.+)", head):
            lines.append(f"git branch -M -- {shlex.quote(branch[1])} || true")
    links = {name: Path(project.root, name) for name in _LINKED}
    for folder in map(Path, project.path.split(os.pathsep)):
        if folder.is_relative_to(project.home) and folder.name == "bin":
            links[f"../../home/{folder.relative_to(project.home)}"] = folder
    for name, target in links.items():
        if os.path.isdir(target):
            link, parent = shlex.quote(name), shlex.quote(posixpath.dirname(name) or ".")
            make = f"mkdir -p {parent} && ln -s {shlex.quote(str(target))} {link}"
            lines.append(f"[ -e {link} ] || {{ {make}; }}")
    return "\n".join(lines)
