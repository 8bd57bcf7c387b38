"""Where a project's files are, and the keys that they go by."""

import posixpath
import re
from dataclasses import dataclass

from hookschool.harness import HOME, PROJECT, Files
from hookschool.project.disk_files import DiskFiles

SHARED = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"


@dataclass(frozen=True)
class Layout:
    """A key is a path from the root, or from the home after its prefix, or else absolute."""

    files: Files
    home_folder: str = "home/"  # the prefix of the user's own files among `files`
    root: str = PROJECT
    home: str = HOME
    config_folder: str = ""  # the folder that stands in for ~/.claude, under CLAUDE_CONFIG_DIR
    managed: tuple[str, ...] = ()  # the keys of the managed settings files
    repository: str = ""  # the top of the git checkout that the root is in
    main_checkout: str = ""  # the same, unless that is a linked worktree

    @property
    def user_folder(self) -> str:
        return self.config_folder or f"{self.home}/.claude"

    @property
    def user_settings(self) -> str:
        return f"{self.config_folder or self.home_folder + '.claude'}/settings.json"

    @property
    def local_settings(self) -> list[str]:
        """The repository's local file is read from its subfolders too, and has the last word."""
        if self.main_checkout in ("", self.root, self.home):
            return [LOCAL]
        return [LOCAL, self.key_of(f"{self.main_checkout}/{LOCAL}")]

    @property
    def settings_names(self) -> list[str]:
        """The settings files that exist, from the weakest layer to the strongest."""
        user = [self.user_settings] if self.root != self.home or self.config_folder else []
        names = (*user, SHARED, *self.local_settings, *self.managed)
        return [name for name in names if name in self.files]

    @property
    def claude_folders(self) -> list[str]:
        """Those whose skills, commands and agents a session has from its start."""
        folders = [self.root]
        while self.repository and folders[-1].startswith(f"{self.repository}/"):
            folders.append(posixpath.dirname(folders[-1]))
        return list(dict.fromkeys([*(f"{each}/.claude" for each in folders), self.user_folder]))

    def name_of(self, path: str) -> str | None:
        """The key for a path as a hook would use it; None outside the project and the home."""
        full = posixpath.normpath(posixpath.join(self.root, path))
        for folder, prefix in ((self.root.rstrip("/"), ""), (self.home, self.home_folder)):
            if full.startswith(f"{folder}/"):
                return prefix + full.removeprefix(f"{folder}/")
        return None

    def key_of(self, path: str) -> str:
        return self.name_of(path) or posixpath.normpath(posixpath.join(self.root, path))

    def path_of(self, key: str) -> str:
        if key.startswith(self.home_folder):
            return f"{self.home}/{key.removeprefix(self.home_folder)}"
        return posixpath.join(self.root, key)

    def has(self, path: str) -> bool:
        return self.key_of(path) in self.files

    def paths(self, folder: str, pattern: str) -> list[str]:
        """What a glob finds in a folder, as absolute paths."""
        if isinstance(self.files, DiskFiles):
            return self.files.glob(folder, pattern)
        inside = re.escape(pattern).replace(r"\*\*/", ".*").replace(r"\*", "[^/]+")
        wanted = re.compile(f"{re.escape(folder)}/{'.+' if pattern == '*' else inside}")
        return sorted(filter(wanted.fullmatch, map(self.path_of, self.files)))

    def why_unread(self, key: str) -> str | None:
        """Why a file that exists reads as empty."""
        return self.files.why_unread(key) if isinstance(self.files, DiskFiles) else None
