"""Work out, once, what every copy of a stand-in is made of."""

import json
import math
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hookschool.harness import HarnessError, Sandbox
from hookschool.knowledge import credentials
from hookschool.knowledge.clutter import CLAUDE_RECORDS, INSTALLED
from hookschool.knowledge.secret_values import holds_values
from hookschool.project import Project, read_without_secrets
from hookschool.testing.stand_in import home, mentions, repository, system
from hookschool.testing.stand_in.inventory import (
    Inventory,
    TooBig,
    is_installed,
    take_inventory,
)

# Entries and bytes. Under the first, a copy is as quick as an overlay.
SMALL = (500, 20 * 2**20)
COPIED_WHOLE = (100_000, 2**30)
MOST = (1_000_000, 4 * 2**30)
_NAMED = (2000, 100 * 2**20)
TMP = Path("/tmp").resolve()


def is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


class Contents:
    def __init__(self, project: Project, sandbox: Sandbox, overlays: bool) -> None:
        self.in_place = sandbox.can_mount  # or each copy has paths of its own
        self._sandbox = sandbox
        self.root = Path(project.root)
        real_home = Path(project.home)
        is_usable = real_home.is_dir() and real_home != Path("/")
        self.home = real_home if is_usable else TMP / "hookschool-home"
        self.user_folder = Path(project.config_folder or self.home / ".claude").resolve()
        self.top = Path(project.repository or project.root)
        self.given: list[Path] = []  # as they are, and free to be changed
        self.overlaid: list[Path] = []  # those of them that are not copied
        self.lent: list[Path] = []  # the real ones, read-only
        self.left_out: list[Path] = []  # though hooks may want them
        self.copied = Inventory()
        self.withheld: set[str] = set()
        self.altered: dict[str, bytes] = {}  # files with other content than the real ones
        self._overlays = overlays
        self._files: list[str] = []
        self._scripts: set[str] = set()  # outside the project and the home
        self._behind_credentials: set[str] = set()  # where links with such names lead

        self._give_the_project(project)
        self._give_the_home(project)
        self.sources = self._give_what_hooks_name(project)  # their scripts and settings
        self._keep_credentials_out()
        self._trust(project)
        self._add_empty_folders()

    def _give_the_home(self, project: Project) -> None:
        for path in home.configuration(self.home, self.user_folder):
            self._give(path, whole=path.name in ("plugins", "skills", "hooks"))
        search_path = f"{project.env.get('PATH', '')}:{project.path}"
        for path in system.toolchains(self.home, search_path):
            self._lend(path)

    def _lend(self, path: Path) -> None:
        holds_too_much = self.home.is_relative_to(path) or path == TMP
        is_there = self._has(path) or is_within(path, self.lent)
        is_needed = os.path.exists(path) if self._is_hidden(path) else system.may_be_lent(path)
        if is_needed and not holds_too_much and not is_there:
            self.lent.append(path)

    def _give_what_hooks_name(self, project: Project) -> set[str]:
        sources = mentions.sources_of(project, project.handlers)
        documents = [Path(project.path_of(name)) for name in project.documents]
        for path in (*documents, *self.user_folder.glob("plugins/*.json"), self.root / ".mcp.json"):
            sources[path] = mentions.text_of(path)
        for source, text in sources.items():
            if source.is_file():
                self._give_if_needed(source)
            for path in mentions.paths_in(text, self.home, self.root, source.parent):
                self._give_if_needed(path)
        return {str(path) for path in sources} | self._scripts

    def _add_empty_folders(self) -> None:
        # Claude Code would make these in mid-session, which would look like a hook's doing.
        own = (self.user_folder / "plugins", self.home / ".cache/claude-cli-nodejs")
        folders = (*own, *home.skeleton(self.home))
        self.copied.folders += [str(folder) for folder in folders if not self._has(folder)]

    def _give_the_project(self, project: Project) -> None:
        # A repository of dotfiles has the whole home for its working tree.
        tree = self.root if self.home.is_relative_to(self.top) else self.top
        if tree != self.home:
            self._give(tree, whole=True)
        if self.top not in self.given:
            self.left_out.append(self.top)
        for folder in reversed(list(repository.git_folders(self.top))):
            self._give(folder, whole=True)
        for plugin in project.plugins:
            self._give(Path(plugin.folder), whole=True)

    def _has(self, path: Path) -> bool:
        """The home is a world of its own, even where it lies inside the project."""
        in_home = path.is_relative_to(self.home)
        return is_within(
            path, (e for e in self.given if not in_home or e.is_relative_to(self.home))
        )

    def _is_hidden(self, path: Path) -> bool:
        return (
            is_within(path, (self.home, TMP)) and not self.home.is_relative_to(path) and path != TMP
        )

    def _give_if_needed(self, path: Path) -> None:
        if self.root.is_relative_to(path) or path == self.user_folder:
            return
        if is_within(path, (self.user_folder / name for name in CLAUDE_RECORDS)):
            return
        if is_within(path, self.lent):
            return
        # Without mounts, a script elsewhere needs the copy's paths put into it.
        is_a_script = not self.in_place and os.path.isfile(path) and os.access(path, os.X_OK)
        if self._is_hidden(path):
            self._give(path)
        elif is_a_script and system.may_be_lent(path):
            self._give(path)
            self._scripts.add(str(path))
        elif not credentials.is_certain(str(path)) and not credentials.is_certain(f"{path}/"):
            self._lend(path)

    def _give(self, path: Path, whole: bool = False) -> None:
        if self._has(path):
            return
        if link := next(filter(os.path.islink, reversed(path.parents)), None):
            self._give_if_needed(link)
            self._give_if_needed(Path(os.path.realpath(path)))
        elif not os.path.lexists(path):
            self.copied.folders.append(str(next(filter(os.path.isdir, path.parents))))
        else:
            try:
                found = self._take(path) if whole else self._copy(path, _NAMED)
            except TooBig:
                if whole:
                    raise HarnessError(
                        f"{path} is over the limit of {MOST[0]:,} files or {MOST[1] >> 30} GB for "
                        "a copy. Test a fresh clone, or install bubblewrap 0.10 or later."
                    ) from None
                self.left_out.append(path)
                self.copied.folders.append(str(path if path.is_dir() else path.parent))
                return
            self.given.append(path)
            self._files += found.files
            self._follow_links(found, path)

    def _follow_links(self, found: Inventory, top: Path) -> None:
        for link, way in found.links.items():
            target = os.path.normpath(os.path.join(os.path.dirname(link), way))
            if not target.startswith(f"{top}/"):
                self._give_if_needed(Path(target))
            if credentials.is_certain(link.removeprefix(str(self.top))):
                self._behind_credentials.add(os.path.realpath(link))

    def _take(self, folder: Path) -> Inventory:
        with suppress(TooBig):
            return self._copy(folder, SMALL)
        status = folder.stat()
        is_mine = (status.st_uid, status.st_gid) == (os.getuid(), os.getgid())
        if self._overlays and is_mine and self._sandbox.can_overlay(folder):
            self.overlaid.append(folder)
            return take_inventory(folder, math.inf, math.inf, self._needs_no_look)
        with suppress(TooBig):
            return self._copy(folder, COPIED_WHOLE)
        return self._copy(folder, MOST, without_installed=True)

    def _needs_no_look(self, folder: str) -> bool:
        return is_installed(folder) or folder.endswith(".git/objects") or folder == str(self.home)

    def _copy(self, top: Path, most: tuple[int, int], without_installed: bool = False) -> Inventory:
        skipped = {str(self.home), *map(str, self.given)}
        found = take_inventory(
            top, *most, lambda path: path in skipped or (without_installed and is_installed(path))
        )
        self.copied.add(found)
        installed = [Path(path) for path in found.passed_over if path not in skipped]
        self.lent += installed
        return found

    def _keep_credentials_out(self) -> None:
        # The names of the folders above a project say nothing about the files in it.
        names = {
            path: path.removeprefix(str(self.top)) or f"/{self.top.name}"
            for path in self._files
            if not any(f"/{folder}/" in path.removeprefix(str(self.top)) for folder in INSTALLED)
        }
        self.withheld |= self._behind_credentials & names.keys()
        # Settings may be a link to a file of any name, as with dotfiles.
        for link in filter(holds_values, self.copied.links):
            target = os.path.realpath(link)
            self._withhold_values(Path(link), target if target in names else link)
        for path, name in names.items():
            if holds_values(path):
                self._withhold_values(Path(path), path)
            elif "/.git/" not in name and credentials.is_certain(name):
                self.withheld.add(path)
        likely = [
            p for p, name in names.items() if credentials.is_likely(name) and "/.git/" not in name
        ]
        self.withheld |= set(likely) - repository.tracked(self.top, likely) - self.sources

    def _withhold_values(self, path: Path, place: str) -> None:
        with suppress(OSError):
            if (clean := read_without_secrets(path, self.root)) != path.read_bytes():
                self.altered[place] = clean

    def _trust(self, project: Project) -> None:
        """As after the first start in a terminal. Untrusted, its agents' hooks would not run."""
        folders = filter(None, (project.root, project.repository, project.main_checkout))
        trusted = {"projects": {folder: {"hasTrustDialogAccepted": True} for folder in folders}}
        state = (self.user_folder if project.config_folder else self.home) / ".claude.json"
        self.withheld.discard(str(state))
        self.altered[str(state)] = json.dumps(trusted).encode()
