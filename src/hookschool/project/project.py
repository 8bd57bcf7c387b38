"""A project as its files describe it: every file that holds hooks, and the handlers in them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from hookschool.harness import ROOT, SYSTEM_PATH, HookRun, Run
from hookschool.project.extensions import Extensions, find_extensions
from hookschool.project.handler import Document, Handler, Plugin, Source, handlers_in
from hookschool.project.layout import Layout
from hookschool.project.located import Located, parse_located
from hookschool.project.matching import covers
from hookschool.project.shape import Flaw, Rejection, flaws_in

_PLUGIN_ROOT = r"\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b"
_PLACEHOLDER = r"\$\{(?:CLAUDE_\w+|user_config\.\w+)\}"


@dataclass(frozen=True)
class Rulings:
    """What Claude Code itself said of the project's files."""

    rejections: tuple[tuple[str, Rejection], ...] = ()  # each with its file
    unasked: str = ""  # why it could not be asked


@dataclass(frozen=True)
class Project(Layout):
    path: str = SYSTEM_PATH  # where its user's programs are
    variables: frozenset[str] = frozenset()  # the names of those in its user's environment
    rulings: Rulings = Rulings()
    above: str | None = None  # a settings file with hooks, in a folder further up

    @classmethod
    def of(cls, run: Run) -> Self:
        scenario = run.scenario
        return cls(run.given, scenario.home_folder, f"{ROOT}/{scenario.project_name}")

    @cached_property
    def settings(self) -> dict[str, Located]:
        """The settings files that hold a JSON object."""
        parsed = {}
        for name in self.settings_names:
            with suppress(ValueError, RecursionError):
                parsed[name] = parse_located(self.files[name].text)
        return {name: value for name, value in parsed.items() if isinstance(value, Located)}

    @cached_property
    def extensions(self) -> Extensions:
        return find_extensions(self, self.settings)

    @property
    def plugins(self) -> list[Plugin]:
        return self.extensions.plugins

    @cached_property
    def documents(self) -> dict[str, Document]:
        settings = {name: Document(Source(), top) for name, top in self.settings.items()}
        return settings | self.extensions.documents

    @cached_property
    def flaws(self) -> dict[str, list[Flaw]]:
        rejections = self.rulings.rejections
        return {
            name: list(flaws_in(document.top, [each for file, each in rejections if file == name]))
            for name, document in self.documents.items()
        }

    @cached_property
    def handlers(self) -> list[Handler]:
        return [h for name, document in self.documents.items() for h in handlers_in(name, document)]

    @cached_property
    def env(self) -> dict[str, str]:
        """The variables that the settings give to every hook."""
        blocks = (top.get("env") for top in self.settings.values())
        return {k: str(v) for env in blocks if isinstance(env, Located) for k, v in env.items()}

    def handler_of(self, hook: HookRun) -> Handler | None:
        candidates = [handler for handler in self.handlers if handler.event == hook.event]
        # One command may be in several groups, and it ran for one whose matcher fits.
        candidates.sort(key=lambda handler: not covers(handler.matcher, hook.subject))
        of_its_kind = [each for each in candidates if each.config.get("type") == hook.kind]
        if hook.kind != "command" and len(of_its_kind) == 1:
            return of_its_kind[0]
        exact = (each for each in candidates if hook.command in self._spellings(each))
        # In a stand-in, the folders that a command names are somewhere else.
        moved = (each for each in candidates if self._fits_elsewhere(each, hook.command))
        return next(exact, None) or next(moved, None)

    def _spellings(self, handler: Handler) -> tuple[str, str]:
        """As written, and as Claude Code logs it."""
        line = handler.command.replace("${CLAUDE_PROJECT_DIR}", self.root)
        root = handler.source.plugin_root
        return handler.command, re.sub(_PLUGIN_ROOT, lambda _: root, line)

    def _fits_elsewhere(self, handler: Handler, logged: str) -> bool:
        folders = "|".join(map(re.escape, (self.root, self.home)))
        pieces = re.split(f"{_PLUGIN_ROOT}|{_PLACEHOLDER}|{folders}", handler.command.strip())
        return re.fullmatch(".+".join(map(re.escape, pieces)), logged.strip()) is not None
