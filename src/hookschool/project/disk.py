"""Open a real project."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from hookschool.errors import ExplainedError
from hookschool.project.disk_files import HOME_FOLDER, DiskFiles
from hookschool.project.layout import LOCAL, SHARED
from hookschool.project.project import Project
from hookschool.project.rulings import with_rulings

MAX_SETTINGS_BYTES = 2**19
MANAGED_FOLDER = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)


class CannotExamine(ExplainedError):
    """The message says what stands in the way."""


def open_project(
    folder: Path, managed_folder: Path = MANAGED_FOLDER, *, ask: bool = True
) -> Project:
    """With `ask`, Claude Code judges whatever is unusual in the settings, which takes a run."""
    if not os.path.isdir(folder):
        raise CannotExamine(f"There is no folder {folder}.")
    root, home = folder.resolve(), Path.home().resolve()
    drop_ins = sorted(managed_folder.glob("managed-settings.d/*.json"))
    managed = tuple(map(str, [managed_folder / "managed-settings.json", *drop_ins]))
    config_folder = os.environ.get("CLAUDE_CONFIG_DIR")
    files = DiskFiles(root, home, also=[] if root == home else [HOME_FOLDER + LOCAL])
    repository = next((each for each in (root, *root.parents) if (each / ".git").exists()), None)
    project = Project(
        files,
        HOME_FOLDER,
        str(root),
        str(home),
        path=os.environ.get("PATH", os.defpath),
        variables=frozenset(os.environ),
        config_folder=os.path.abspath(config_folder) if config_folder else "",
        managed=managed,
        repository=str(repository or ""),
        main_checkout=str(_main_checkout(repository) if repository else ""),
        above=_settings_above(root, home),
    )
    for name in (project.user_settings, SHARED, *project.local_settings, *managed):
        _check_readable(files.path_of(name))
    return with_rulings(project) if ask else project


def _main_checkout(repository: Path) -> Path:
    """A linked worktree's `.git` is a file that points into the main checkout's."""
    with suppress(OSError, UnicodeError):
        pointer = (repository / ".git").read_text(encoding="utf-8").removeprefix("gitdir:")
        own = (repository / pointer.strip()).resolve()
        if own.match(".git/worktrees/*"):
            return own.parents[2]
    return repository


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
        outer = Project(DiskFiles.of(parent), HOME_FOLDER, str(parent), str(parent))
        if any(handler.file == SHARED for handler in outer.handlers):
            return str(parent / SHARED)
    return None
