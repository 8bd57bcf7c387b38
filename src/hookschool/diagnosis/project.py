"""A project as its files describe it: the settings layers, and the handlers in them."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from hookschool.diagnosis.finding import Place
from hookschool.diagnosis.located import Located, objects_in, parse_located
from hookschool.diagnosis.matching import covers
from hookschool.diagnosis.shape import Flaw, flaws_in
from hookschool.harness import HOME, PROJECT, SYSTEM_PATH, Files, HookRun, Run
from hookschool.harness.script import ROOT

SHARED = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"


@dataclass(frozen=True)
class Handler:
    file: str
    event: str
    event_line: int
    group: Located
    config: Located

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
        return Place(self.file, line)


@dataclass(frozen=True)
class Project:
    files: Files
    home_folder: str = "home/"  # the prefix of the user's own files among `files`
    root: str = PROJECT
    home: str = HOME
    path: str = SYSTEM_PATH  # where its hooks look for programs
    config_folder: str = ""  # the key that stands in for ~/.claude, under CLAUDE_CONFIG_DIR
    managed: tuple[str, ...] = ()  # the keys of the managed settings files
    above: str | None = None  # a settings file with hooks, in a folder further up

    @classmethod
    def of(cls, run: Run) -> Self:
        scenario = run.scenario
        return cls(run.given, scenario.home_folder, f"{ROOT}/{scenario.project_name}")

    @property
    def user_settings(self) -> str:
        return f"{self.config_folder or self.home_folder + '.claude'}/settings.json"

    @property
    def settings_names(self) -> list[str]:
        """The settings files that exist, from the weakest layer to the strongest."""
        user = [self.user_settings] * (self.root != self.home or bool(self.config_folder))
        names = (*user, SHARED, LOCAL, *self.managed)
        return [name for name in names if name in self.files]

    @cached_property
    def settings(self) -> dict[str, Located]:
        """Those of them that hold a JSON object."""
        parsed = {}
        for name in self.settings_names:
            with suppress(ValueError, RecursionError):
                parsed[name] = parse_located(self.files[name].text)
        return {name: value for name, value in parsed.items() if isinstance(value, Located)}

    @cached_property
    def flaws(self) -> dict[str, list[Flaw]]:
        return {name: list(flaws_in(top)) for name, top in self.settings.items()}

    @cached_property
    def handlers(self) -> list[Handler]:
        return [h for name, top in self.settings.items() for h in _handlers_in(name, top)]

    def handler_of(self, hook: HookRun) -> Handler | None:
        candidates = [handler for handler in self.handlers if handler.event == hook.event]
        # One command may be in several groups, and it ran for one whose matcher fits.
        candidates.sort(key=lambda handler: not covers(handler.matcher, hook.subject))
        of_its_kind = [each for each in candidates if each.config.get("type") == hook.kind]
        if hook.kind != "command" and len(of_its_kind) == 1:
            return of_its_kind[0]
        for handler in candidates:
            expanded = handler.command.replace("${CLAUDE_PROJECT_DIR}", self.root)
            if hook.command in (handler.command, expanded):
                return handler
        return None

    def name_of(self, path: str) -> str | None:
        """The key in `files` for a path as a hook would use it; None if it lies elsewhere."""
        full = posixpath.normpath(posixpath.join(self.root, path))
        for folder, prefix in ((self.root.rstrip("/"), ""), (self.home, self.home_folder)):
            if full.startswith(f"{folder}/"):
                return prefix + full.removeprefix(f"{folder}/")
        return None


def _handlers_in(name: str, top: Located) -> Iterator[Handler]:
    events = top.get("hooks")
    if not isinstance(events, Located):
        return
    for event, groups in events.items():
        for group in objects_in(groups):
            for config in objects_in(group.get("hooks")):
                yield Handler(name, event, events.lines[event], group, config)
