"""What a workspace was given, by which the course's text is told from the learner's.

A workspace of format 1 has no such notes, and is taken to hold what was released.
"""

import json
from contextlib import suppress
from typing import Any

from hookschool.course import Entry
from hookschool.course.editions import (
    NotebookEdition,
    StarterEdition,
    released_notebooks,
    starter_edition,
)
from hookschool.harness import Files
from hookschool.workspace.folder import Workspace


def recorded(workspace: Workspace, key: str) -> list[Any]:
    with suppress(ValueError):
        return list(json.loads(workspace.recall("given", key) or "[]"))
    return []


def record(workspace: Workspace, key: str, editions: list[Any]) -> None:
    distinct = [each for place, each in enumerate(editions) if each not in editions[:place]]
    workspace.remember("given", key, json.dumps(distinct))


def starters(workspace: Workspace, entry: Entry) -> list[StarterEdition]:
    """The starter that the exercise was given, and the next one too while an upgrade is under way.

    Earlier ones are forgotten: the answer to a later starter may be just what an earlier one held.
    """
    return recorded(workspace, entry.id) or entry.released_starters[:1]


def notebooks(workspace: Workspace, name: str) -> list[NotebookEdition]:
    """Every edition, oldest first, because a browser tab may save any of them again."""
    return recorded(workspace, name) or released_notebooks(workspace.course.root / "lessons", name)


def is_unstarted(workspace: Workspace, entry: Entry, files: Files) -> bool:
    """Whether an exercise's files are only what the workspace was given."""
    if not files or files == entry.starter:
        return True
    editions = starters(workspace, entry)
    found = starter_edition(files)
    folder = workspace.root / entry.folder
    is_complete = any(all((folder / name).exists() for name in edition) for edition in editions)
    return is_complete and all(is_given(name, digest, editions) for name, digest in found.items())


def is_given(name: str, digest: str, editions: list[StarterEdition]) -> bool:
    return any(edition.get(name) == digest for edition in editions)
