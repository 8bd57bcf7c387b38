"""The folder of results. It changes as a whole, and only files that `grade` wrote are touched."""

import hashlib
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from hookschool.classroom.intake.members import ClassroomError
from hookschool.classroom.ledger.stored import Ledger, parse_ledger
from hookschool.harness import locked, write_whole
from hookschool.knowledge.clutter import UNFINISHED


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class ResultsFolder:
    def __init__(self, root: Path, inputs: Collection[Path]) -> None:
        self.root, self._inputs = root, inputs
        self._ledger_path = root / ".grading" / "ledger.json"
        self._store = root / ".grading" / "store"
        self._ledger_as_found = _contents(self._ledger_path)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """A second run would take the first one's files for somebody's edits."""
        self._ledger_path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            try:
                held.enter_context(locked(self._ledger_path.with_name("lock"), wait=False))
            except BlockingIOError:
                raise ClassroomError(
                    f"Another `grade` is writing to {self.root}. Run this again when it has ended."
                ) from None
            self._insist_on_the_same_ledger()
            yield

    @property
    def is_outdated(self) -> bool:
        """Whether a run of `grade` has changed the ledger since this was made."""
        return _contents(self._ledger_path) != self._ledger_as_found

    def ledger(self) -> Ledger | None:
        if self._ledger_as_found is None:
            return None
        return parse_ledger(self._ledger_as_found, self._ledger_path)

    def read(self, name: str) -> bytes | None:
        return _contents(self.root / name)

    def store(self, data: bytes) -> str:
        """Keep something out of memory, and give its name. It lasts while the ledger names it."""
        name = digest(data)
        if not (self._store / name).exists():
            write_whole(self._store / name, data)
        return name

    def store_from(self, write: Callable[[IO[bytes]], object]) -> str:
        """Like `store`, for something that grows with the class."""
        self._store.mkdir(exist_ok=True)
        unfinished = self._store / UNFINISHED  # if this run is killed, the next one clears it away
        with unfinished.open("wb") as file:
            write(file)
        return unfinished.replace(self._store / digest_of(unfinished)).name

    def holds(self, name: str) -> bool:
        return (self._store / name).is_file()

    def stored(self, name: str) -> bytes:
        """Empty if it is gone, which costs a page its details and nobody a score."""
        return _contents(self._store / name) or b""

    def insist_on_owning(self, names: Iterable[str], ledger: Ledger) -> None:
        for name in names:
            path = self.root / name
            if self._is_input(path):
                raise ClassroomError(
                    f"{path} is an input, and the results would replace it. Move or rename it."
                )
            if os.path.lexists(path) and not self._is_ours(name, ledger):
                what = "has been edited" if name in ledger.files else "was not written by `grade`"
                raise ClassroomError(
                    f"{path} {what}, and the results would replace it. Move or rename it."
                )

    def set_aside(self, names: Iterable[str]) -> Path:
        """Copy files into a new folder under `earlier/`."""
        folder = self.root / "earlier" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"
        for name in names:
            write_whole(folder / name, self.root / name)
        return folder

    def publish(self, files: Mapping[str, str], before: Ledger, after: Ledger) -> None:
        """Put stored files in their places, and remove those of earlier runs.

        The ledger first claims both versions of each, so the next run mends one that was killed.
        """
        self._insist_on_the_same_ledger()
        new = {name: [stored] for name, stored in files.items()}
        both = {name: [*old, *new.get(name, ())] for name, old in before.files.items()}
        write_whole(self._ledger_path, replace(after, files=new | both).as_bytes())
        for name, stored in files.items():
            write_whole(self.root / name, self._store / stored)
        for name in before.files.keys() - files.keys():
            if self._is_ours(name, before) and not self._is_input(self.root / name):
                (self.root / name).unlink()
        write_whole(self._ledger_path, replace(after, files=new).as_bytes())

        results = [work.result for work in after.works]
        marks = [mark for result in results for mark in result.marks.values()]
        needed = {name for m in marks for name in (m.report, m.hidden_report, m.answer, m.files)}
        needed |= {name for result in results for name in result.texts.values()}
        needed |= {result.finished_page for result in results}
        for path in self._store.iterdir():
            if path.name not in needed:
                path.unlink()

    def _insist_on_the_same_ledger(self) -> None:
        if self.is_outdated:
            raise ClassroomError(f"Another `grade` wrote to {self.root} meanwhile. Run this again.")

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(path.samefile(each) for each in self._inputs)

    def _is_ours(self, name: str, ledger: Ledger) -> bool:
        path = self.root / name
        return path.is_file() and digest_of(path) in ledger.files.get(name, ())


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
