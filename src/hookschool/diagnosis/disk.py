"""A real project and its user's settings, read only as far as they are needed."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from hookschool.diagnosis.project import LOCAL, SHARED, Project
from hookschool.errors import ExplainedError
from hookschool.harness import File
from hookschool.harness.files import MAX_FILE_BYTES, MAX_FILES, walk

HOME_FOLDER = "~/"
MAX_SETTINGS_BYTES = 2**19
MANAGED_FOLDER = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)
_CREDENTIAL = re.compile(
    r"(?i)(^|/)(\.(ssh|aws|gnupg|kube|docker)/|secrets?/|\.(env|netrc|npmrc|pypirc|claude\.json)"
    r"|id_(rsa|ed25519|ecdsa)|[^/]*(credential|secret|token)[^/]*$)|\.(pem|key|p12|pfx|env)$"
)
_CODE = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")


class CannotExamine(ExplainedError):
    """The message says what stands in the way."""


def is_credential(name: str) -> bool:
    """By its name. `block-secrets.sh` is a hook, and `secrets.json` is not."""
    return bool(_CREDENTIAL.search(name)) and not name.endswith(_CODE) and not _is_bare_hook(name)


def _is_bare_hook(name: str) -> bool:
    return re.search(r"/hooks/[\w-]+$", name) is not None


class DiskFiles(Mapping[str, File]):
    """Any file can be asked for by name, but only those where hooks are kept are listed.

    A credential, or a file past the size limit, is never opened: it reads as empty.
    """

    def __init__(self, root: Path, home: Path, also: Sequence[str]) -> None:
        self._root, self._home, self._also = root, home, also
        self._read: dict[str, File] = {}

    def path_of(self, name: str) -> Path:
        if name.startswith(HOME_FOLDER):
            return self._home / name.removeprefix(HOME_FOLDER)
        return self._root / name

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and os.path.isfile(self.path_of(name))

    def __getitem__(self, name: str) -> File:
        if name not in self:
            raise KeyError(name)
        if name not in self._read:
            path, data = self.path_of(name), b""
            is_settings = re.search(r"settings[\w.]*\.json$", name) is not None
            target = os.path.realpath(path).removeprefix(str(self._root))
            private = not is_settings and (is_credential(name) or is_credential(target))
            with suppress(OSError):
                if not private and path.stat().st_size <= MAX_FILE_BYTES:
                    data = path.read_bytes()
            self._read[name] = File(data, os.access(path, os.X_OK))
        return self._read[name]

    @cached_property
    def _names(self) -> list[str]:
        paths = [*self._root.glob("*.json"), *self._root.glob(".claude-plugin/*.json")]
        paths += self._root.glob(".claude/*.json*")
        for folder in ("hooks", "agents", "skills"):
            paths += islice(walk(self._root / ".claude" / folder), MAX_FILES)
        names = [path.relative_to(self._root).as_posix() for path in paths]
        return [name for name in dict.fromkeys([*names, *self._also]) if name in self]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def open_project(folder: Path, managed_folder: Path = MANAGED_FOLDER) -> Project:
    if not os.path.isdir(folder):
        raise CannotExamine(f"There is no folder {folder}.")
    root, home = folder.resolve(), Path.home().resolve()
    drop_ins = sorted(managed_folder.glob("managed-settings.d/*.json"))
    managed = tuple(map(str, [managed_folder / "managed-settings.json", *drop_ins]))
    config_folder = os.environ.get("CLAUDE_CONFIG_DIR")
    files = DiskFiles(root, home, also=[HOME_FOLDER + LOCAL] * (root != home))
    project = Project(
        files,
        HOME_FOLDER,
        str(root),
        str(home),
        path=os.environ.get("PATH", os.defpath),
        config_folder=os.path.abspath(config_folder) if config_folder else "",
        managed=managed,
        above=_settings_above(root, home),
    )
    for name in (project.user_settings, SHARED, LOCAL, *managed):
        _check_readable(files.path_of(name))
    return project


def _check_readable(path: Path) -> None:
    try:
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise CannotExamine(f"{path} is over the limit of {MAX_SETTINGS_BYTES >> 10} KB.")
        if not path.is_file():
            raise CannotExamine(f"{path} cannot be read: it is not a plain file.")
        path.open("rb").close()
    except (FileNotFoundError, NotADirectoryError):
        if path.is_symlink():
            raise CannotExamine(f"{path} is a link to a file that is not there.") from None
    except OSError as error:
        raise CannotExamine(f"{path} cannot be read: {error.strerror}.") from error


def _settings_above(root: Path, home: Path) -> str | None:
    """The enclosing project's settings, if they have hooks and this folder has no settings."""
    if os.path.exists(root / SHARED):
        return None
    for inner, parent in zip((root, *root.parents), root.parents, strict=False):
        if parent == home or os.path.exists(inner / ".git"):
            break
        if Project(DiskFiles(parent, parent, []), HOME_FOLDER, str(parent), str(parent)).handlers:
            return str(parent / SHARED)
    return None
