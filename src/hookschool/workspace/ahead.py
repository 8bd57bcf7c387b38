"""Begin an exercise's check when its files are saved, so that the verdict is ready when asked for.

Such a check records nothing but its verdict, and gives up its cores to anybody who waits for one.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from hookschool.course import Entry
from hookschool.errors import ExplainedError
from hookschool.harness import Files, Runner, TreeRefused, chosen_sandbox, is_anybody_waiting
from hookschool.workspace.folder import Workspace
from hookschool.workspace.own_paths import grade_as_elsewhere
from hookschool.workspace.verdicts import Verdicts

_LOOK_EVERY = 0.15
_LOSES_INTEREST_AFTER = 15 * 60  # seconds without a change


@dataclass(frozen=True)
class _Draft:
    workspace: Workspace
    entry: Entry
    files: Files | None  # None while they cannot be read


def _draft_of(workspace: Workspace, entry: Entry) -> _Draft:
    with suppress(TreeRefused, OSError):
        return _Draft(workspace, entry, workspace.files(entry))
    return _Draft(workspace, entry, None)


def _are_alike(one: _Draft, other: _Draft | None) -> bool:
    if other is None:
        return False
    places = {each.workspace.root / each.entry.folder for each in (one, other)}
    return len(places) == 1 and one.files == other.files


class _Check(threading.Thread):
    def __init__(self, draft: _Draft) -> None:
        super().__init__(daemon=True)
        self.draft, self.runner = draft, Runner(gives_way=True)

    def run(self) -> None:
        workspace, entry, files = self.draft.workspace, self.draft.entry, self.draft.files
        # A check that was asked for will report any fault.
        with suppress(ExplainedError, OSError), self.runner:
            if files and chosen_sandbox().is_whole:  # code that is half written needs one
                current = Workspace.find(workspace.root)  # a grader may have been edited
                verdicts = Verdicts(current, self.runner)
                grade_as_elsewhere(verdicts, current.course.find(entry.id), files)


class Follower:
    """Follows one exercise at a time: the one that the learner last turned to."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: _Draft | None = None  # at the last look. None when nothing is followed
        self._begun: _Draft | None = None
        self._check: _Check | None = None
        self._until = 0.0

    def follow(self, workspace: Workspace, entry: Entry) -> None:
        with self._lock:
            if self._seen is None:
                threading.Thread(target=self._keep_looking, daemon=True).start()
            self._seen = _Draft(workspace, entry, None)
            self._until = time.monotonic() + _LOSES_INTEREST_AFTER

    @contextmanager
    def making_way(self, workspace: Workspace, entry: Entry, again: bool) -> Iterator[None]:
        """For a check that was asked for. One of the same files that is under way ends first."""
        with self._lock:
            draft = _draft_of(workspace, entry)
            try:
                if self._check and _are_alike(draft, self._check.draft) and not again:
                    self._check.runner.gives_way = False
                    self._check.join()
            finally:
                self._drop_check()
            self._begun = draft
            yield

    def _keep_looking(self) -> None:
        while True:
            time.sleep(_LOOK_EVERY)
            with self._lock:
                if self._seen is None or time.monotonic() > self._until:
                    self._seen = None
                    return
                self._look(self._seen)

    def _look(self, before: _Draft) -> None:
        self._seen = draft = _draft_of(before.workspace, before.entry)
        is_running = self._check is not None and self._check.is_alive()
        if is_running and is_anybody_waiting():
            self._begun = None
            self._drop_check()
        elif not _are_alike(draft, before):  # it may be halfway through a save
            self._until = time.monotonic() + _LOSES_INTEREST_AFTER
        elif not _are_alike(draft, self._begun) and not is_anybody_waiting():
            self._drop_check()
            self._begun, self._check = draft, _Check(draft)
            self._check.start()

    def _drop_check(self) -> None:
        if self._check:
            self._check.runner.cancel()
        self._check = None
