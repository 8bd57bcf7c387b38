"""A stamp names the files that a verdict or a zip was made from, to tell later that it is old."""

from collections.abc import Sequence

from hookschool.course import Entry
from hookschool.course.editions import digest
from hookschool.harness import TreeRefused
from hookschool.workspace.folder import Workspace
from hookschool.workspace.progress import fingerprint

EVERY_EXERCISE = "*"


def stamp_of(workspace: Workspace, subject: str) -> str:
    """For an exercise by its id, or for `EVERY_EXERCISE`."""
    states = [_state(workspace, entry) for entry in _entries(workspace, subject)]
    return f"{subject} {digest(' '.join(states).encode(errors='replace'))}"


def is_current(workspace: Workspace, stamp: str, unsaved: Sequence[str]) -> bool:
    """`unsaved` names the files for which the screen shows another text."""
    subject = stamp.partition(" ")[0]
    folders = tuple(f"{entry.folder}/" for entry in _entries(workspace, subject))
    is_on_screen = not any(name.startswith(folders) for name in unsaved)
    return is_on_screen and stamp == stamp_of(workspace, subject)


def _entries(workspace: Workspace, subject: str) -> Sequence[Entry]:
    course = workspace.course
    if subject == EVERY_EXERCISE:
        return course.with_starters
    return [entry for entry in (*course.with_starters, *course.practice) if entry.id == subject]


def _state(workspace: Workspace, entry: Entry) -> str:
    try:
        return fingerprint(workspace.files(entry))
    except (TreeRefused, OSError) as error:
        return str(error)
