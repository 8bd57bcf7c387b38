"""One handler, and the file that it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hookschool.project.finding import Place
from hookschool.project.located import Located, objects_in

SourceKind = Literal["settings", "plugin", "skill", "command", "agent"]


@dataclass(frozen=True)
class Plugin:
    name: str
    folder: str  # absolute
    enabled: bool  # if not, it is the project's own, and a session needs `--plugin-dir` to load it


@dataclass(frozen=True)
class Source:
    """What kind of file holds a hook."""

    kind: SourceKind = "settings"
    name: str = ""  # a plugin's name, a subagent's type, or what is typed after the slash
    plugin: Plugin | None = None  # also for a skill, command or agent that a plugin brings
    plugin_root: str = ""  # the value of $CLAUDE_PLUGIN_ROOT, which a skill has too

    def __str__(self) -> str:
        slash = "/" if self.kind in ("skill", "command") else ""
        return f"{self.kind} {slash}{self.name}".strip()

    @property
    def active(self) -> str:
        """When its hooks are in force."""
        if self.kind == "settings":
            return "always"
        if self.kind == "plugin":
            return "while the plugin is enabled"
        if self.kind == "agent":
            return f"while the subagent {self.name} runs"
        return f"once /{self.name} has been used"


@dataclass(frozen=True)
class Document:
    """A file's hooks in the shape of a settings file, whatever its own format."""

    source: Source
    top: Located


@dataclass(frozen=True)
class Handler:
    file: str
    event: str
    event_line: int
    group: Located
    config: Located
    source: Source = Source()

    @property
    def matcher(self) -> str:
        return str(self.group.get("matcher") or "")

    @property
    def words(self) -> list[str] | None:
        """The argument list of a handler in exec form; None in shell form."""
        args = self.config.get("args")
        return (
            [str(self.config.get("command")), *map(str, args)] if isinstance(args, list) else None
        )

    @property
    def command(self) -> str:
        """What it runs, as Claude Code names it: a command line, URL, MCP tool or prompt."""
        if self.config.get("type") == "mcp_tool":
            return f"{self.config.get('server')}/{self.config.get('tool')}"
        given = (self.config.get(key) for key in ("command", "url", "prompt"))
        return " ".join(self.words or [str(next(filter(None, given), ""))])

    def place(self, key: str = "command") -> Place:
        line = self.config.lines.get(key) or self.group.lines.get(key) or self.config.line
        return Place(self.file or None, line or None)


def handlers_in(name: str, document: Document) -> Iterator[Handler]:
    events, source = document.top.get("hooks"), document.source
    if not isinstance(events, Located):
        return
    for written, groups in events.items():
        event = "SubagentStop" if (source.kind, written) == ("agent", "Stop") else written
        for group in objects_in(groups):
            for config in objects_in(group.get("hooks")):
                yield Handler(name, event, events.lines[written], group, config, source)
