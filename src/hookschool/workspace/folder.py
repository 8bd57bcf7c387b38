"""Where a workspace is, and what the course remembers inside it."""

import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from hookschool.course import Course, Entry
from hookschool.harness import Files, read_tree, write_whole
from hookschool.workspace.errors import WorkspaceError
from hookschool.workspace.marker import MARKER, remembered_course

__all__ = ["DEFAULT_NAME", "MARKER", "Workspace", "WorkspaceError"]

DEFAULT_NAME = "hookschool-work"


@dataclass(frozen=True)
class Workspace:
    root: Path
    course: Course

    @classmethod
    def find(cls, given: Path | None = None) -> Self:
        """The workspace around a folder. By default the one around, or just below, this one."""
        start = (given or Path.cwd()).resolve()
        if not start.is_dir():
            raise WorkspaceError(f"There is no folder {start}.")
        if root := cls.around(start):
            return cls(root, remembered_course(root))
        raise WorkspaceError(
            f"{start} is not inside a workspace. Go to yours, name it with --workspace, "
            "or make one with `hookschool start`."
        )

    @staticmethod
    def around(start: Path) -> Path | None:
        folders = (start, *start.parents, start / DEFAULT_NAME)
        return next((folder for folder in folders if (folder / MARKER).is_file()), None)

    def files(self, entry: Entry) -> Files:
        return read_tree(self.root / entry.folder)

    # One small file a note, so that notebooks and terminals never overwrite each other's.
    def recall(self, topic: str, key: str) -> str | None:
        note = self._note(topic, key)
        return note.read_bytes().decode(errors="replace") if note.is_file() else None

    def remember(self, topic: str, key: str, value: str) -> None:
        if self.recall(topic, key) != value:
            write_whole(self._note(topic, key), value.encode())

    def forget(self, topic: str, key_prefix: str) -> None:
        pattern = self._note(topic, key_prefix)
        for note in pattern.parent.glob(f"{pattern.name}*"):
            note.unlink()

    def back_up(self, *paths: Path) -> Path:
        """Copy files and folders to a new backup folder, and return it."""
        backups = self.root / ".hookschool" / "backups"
        backups.mkdir(parents=True, exist_ok=True)
        backup = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d_%H.%M.%S_"), dir=backups))
        for path in filter(Path.exists, paths):
            copy = backup / path.relative_to(self.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, copy, symlinks=True)
            else:
                shutil.copy2(path, copy)
        return backup

    def _note(self, topic: str, key: str) -> Path:
        return self.root / ".hookschool" / topic / quote(key, safe="")
