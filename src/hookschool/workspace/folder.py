"""Where a workspace is, and what the course remembers inside it."""

import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from hookschool.course import Course, Entry, Homework
from hookschool.harness import Files, write_whole
from hookschool.workspace.answer_files import read_answer
from hookschool.workspace.errors import WorkspaceError
from hookschool.workspace.marker import MARKER, remembered_course
from hookschool.workspace.variants import with_practice

__all__ = ["DEFAULT_NAME", "MARKER", "MEMBERSHIP", "Workspace", "WorkspaceError"]

DEFAULT_NAME = "hookschool-work"
MEMBERSHIP = ".hookschool/board/membership.json"  # there only once a board has been joined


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
            return cls(root, with_practice(root, remembered_course(root)))
        raise WorkspaceError(
            f"{start} is not inside a workspace. Go to yours, name it with --workspace, "
            "or make one with `hookschool start`."
        )

    @classmethod
    def if_any(cls) -> Self | None:
        return cls.find() if cls.around(Path.cwd().resolve()) else None

    @staticmethod
    def around(start: Path) -> Path | None:
        folders = (start, *start.parents, start / DEFAULT_NAME)
        return next((folder for folder in folders if (folder / MARKER).is_file()), None)

    def files(self, entry: Entry) -> Files:
        return read_answer(self.root / entry.folder, entry.starter).files

    def solution(self, entry: Entry) -> Files:
        if isinstance(self.course, Homework):
            raise WorkspaceError("An assignment offers no solutions. Its hints may help.")
        return entry.solution

    # One small file a note, so that notebooks and terminals never overwrite each other's.
    def recall(self, topic: str, key: str) -> str | None:
        note = self._note(topic, key)
        return note.read_bytes().decode(errors="replace") if note.is_file() else None

    def remember(self, topic: str, key: str, value: str) -> None:
        if self.recall(topic, key) != value:
            write_whole(self._note(topic, key), value.encode())

    @property
    def backups(self) -> Path:
        return self.root / ".hookschool" / "backups"

    def back_up(self, *paths: Path) -> Path:
        """Copy files and folders to a new backup folder, and return it."""
        backup = self._new_backup()
        unfinished = backup.with_name(f".{backup.name}-unfinished")
        unfinished.mkdir(parents=True)
        try:
            for path in filter(Path.exists, paths):
                copy = unfinished / path.relative_to(self.root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if path.is_dir():
                    shutil.copytree(path, copy, symlinks=True)
                else:
                    shutil.copy2(path, copy)
            return unfinished.rename(backup)
        except RecursionError:
            raise OSError("its folders are nested too deeply to copy") from None
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)

    def back_up_version(self, name: str, data: bytes) -> Path:
        """The backup folder with this version of a file, which is new only if none has it yet."""
        for backup in self.backups.glob("[!.]*"):
            if (backup / name).is_file() and (backup / name).read_bytes() == data:
                return backup
        backup = self._new_backup()
        write_whole(backup / name, data)
        return backup

    def _new_backup(self) -> Path:
        return self.backups / (time.strftime("%Y-%m-%d_%H.%M.%S_") + os.urandom(4).hex())

    def _note(self, topic: str, key: str) -> Path:
        return self.root / ".hookschool" / topic / quote(key, safe="")
