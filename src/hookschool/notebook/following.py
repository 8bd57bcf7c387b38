"""Which exercise this kernel checks ahead: the one that a cell last saved to or checked."""

from hookschool.course import Entry
from hookschool.notebook.running_cell import is_watched
from hookschool.workspace import Workspace
from hookschool.workspace.ahead import Follower
from hookschool.workspace.versions import VersionedFile

FOLLOWER = Follower()


def follow(here: Workspace, entry: Entry) -> None:
    if is_watched():  # a program that runs a notebook makes no pauses to fill
        FOLLOWER.follow(here, entry)


def follow_file(file: VersionedFile) -> None:
    course = file.workspace.course
    for entry in (*course.entries, *course.practice):
        if file.key.startswith(f"{entry.folder}/"):
            follow(file.workspace, entry)
