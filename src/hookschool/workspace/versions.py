"""A file that cells and editors show, and what the workspace knows of its versions."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hookschool.course import Entry
from hookschool.harness import MAX_FILE_BYTES, File, write_whole
from hookschool.workspace import given
from hookschool.workspace.folder import Workspace, WorkspaceError
from hookschool.workspace.notebooks import plain, save_source, source_digest


@dataclass(frozen=True)
class VersionedFile:
    workspace: Workspace
    key: str  # its name in the workspace

    @classmethod
    def at(cls, workspace: Workspace, path: Path) -> Self:
        path = Path(os.path.realpath(path))
        if not path.is_relative_to(workspace.root) or (path.exists() and not path.is_file()):
            raise WorkspaceError(
                f"%%save writes files inside the workspace, and {path} is not one."
            )
        return cls(workspace, path.relative_to(workspace.root).as_posix())

    @property
    def path(self) -> Path:
        return self.workspace.root / self.key

    @property
    def name(self) -> str:
        """As its lesson's notebook calls it."""
        return self.key.partition("/")[2] or self.key

    @property
    def entry(self) -> Entry | None:
        entries = self.workspace.course.with_starters
        return next((entry for entry in entries if self.key.startswith(f"{entry.folder}/")), None)

    @property
    def starter(self) -> File | None:
        entry = self.entry
        return entry.starter.get(self.key.removeprefix(f"{entry.folder}/")) if entry else None

    def is_in_an_exercise(self) -> bool:
        """Whose folder is still there."""
        return (entry := self.entry) is not None and (self.workspace.root / entry.folder).is_dir()

    def read(self) -> str | None:
        """None if there is no such file."""
        if not self.path.exists():
            return None
        if self.path.stat().st_size > MAX_FILE_BYTES:
            raise WorkspaceError(f"{self.name} is over 2 MB, which is too much for a cell.")
        return self.path.read_text(encoding="utf-8", errors="replace")

    def text_for_cell(self) -> str | None:
        text = self.read()
        return None if text is None else plain(text.removeprefix("\ufeff"))

    def write(self, text: str) -> Path | None:
        """Write a cell's text, and return the backup of what it replaced."""
        is_there = self.path.exists()
        backup = self.back_up(self.path.read_bytes()) if is_there else None
        data = f"{text}\n".encode(errors="replace")
        if (starter := self.starter) and text == plain(starter.text):
            data = starter.data  # to the byte, so that the exercise stays not started
        executable = bool(self.path.stat().st_mode & 0o100) if is_there else text.startswith("#!")
        write_whole(self.path, data, executable)
        self.note_agreement(text)
        return backup

    def back_up(self, data: bytes) -> Path | None:
        """The backup folder that holds this version. The course's own text needs none."""
        if self.is_the_courses(plain(File(data).text)):
            return None
        return self.workspace.back_up_version(self.key, data)

    def is_the_courses(self, text: str) -> bool:
        if self.starter and text == plain(self.starter.text):
            return True
        lessons = self.workspace.course.lessons
        notebooks = [each.notebook for each in lessons if self.key.startswith(f"{each.id}/")]
        editions = (each for name in notebooks for each in given.notebooks(self.workspace, name))
        return any(self._digest(text) in edition for edition in editions)

    def is_earlier_version(self, text: str) -> bool:
        """Whether a cell with this text holds nothing new."""
        is_noted = self._digest(text) in self._earlier() or text == self.last_agreed()
        return is_noted or self.is_the_courses(text)

    def last_agreed(self) -> str | None:
        """The last text that the file and a cell both held."""
        last = self.workspace.recall("cells", self.key)
        return None if last is None else plain(last)

    def note_agreement(self, text: str) -> None:
        last = self.last_agreed()
        if last is None and self.is_the_courses(text):
            return
        self.note_versions(text, *([] if last is None else [last]))
        self.workspace.remember("cells", self.key, f"{text}\n")

    def note_versions(self, *texts: str) -> None:
        digests = self._earlier().union(map(self._digest, texts))
        self.workspace.remember("old-cells", self.key, " ".join(sorted(digests)))

    def _digest(self, text: str) -> str:
        return source_digest(save_source(self.name, text))

    def _earlier(self) -> set[str]:
        return set((self.workspace.recall("old-cells", self.key) or "").split())
