"""Look an exercise up from a notebook, in the course of the workspace around it."""

from hookschool.course import Entry
from hookschool.workspace import Workspace


def find(name: str) -> Entry:
    return Workspace.find().course.find(name)
