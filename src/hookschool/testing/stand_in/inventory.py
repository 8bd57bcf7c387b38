"""List what is in the folders that a stand-in is given."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hookschool.knowledge.clutter import INSTALLED


class TooBig(Exception):
    pass


@dataclass
class Inventory:
    """Absolute paths, as text because there may be a great many. A folder precedes its content."""

    folders: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)  # folders that were not entered
    size: int = 0

    def __len__(self) -> int:
        return len(self.folders) + len(self.files) + len(self.links)

    def add(self, other: "Inventory") -> None:
        self.folders += other.folders
        self.files += other.files
        self.links |= other.links
        self.size += other.size


def take_inventory(
    top: Path, most_entries: float, most_bytes: float, passes_over: Callable[[str], bool]
) -> Inventory:
    """Links are never followed. Sockets, pipes and what cannot be read are left out."""
    found, waiting = Inventory(), [str(top)]
    while waiting:
        path = waiting.pop()
        with suppress(OSError):
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                found.links[path] = os.readlink(path)
            elif stat.S_ISREG(status.st_mode):
                found.files.append(path)
                found.size += status.st_size
            elif stat.S_ISDIR(status.st_mode) and path != str(top) and passes_over(path):
                found.passed_over.append(path)
            elif stat.S_ISDIR(status.st_mode):
                found.folders.append(path)
                waiting += [f"{path}/{name}" for name in os.listdir(path)]
        if len(found) > most_entries or found.size > most_bytes:
            raise TooBig
    return found


def is_installed(path: str) -> bool:
    return path.rpartition("/")[2] in INSTALLED
