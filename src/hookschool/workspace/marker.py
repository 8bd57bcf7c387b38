"""The file that makes a folder a workspace, and says which course it belongs to."""

import json
from dataclasses import dataclass
from pathlib import Path

from hookschool import __version__
from hookschool.course import BUILT_IN, Course, load_course
from hookschool.harness import write_whole
from hookschool.workspace.errors import WorkspaceError

FORMAT_VERSION = 2
MARKER = ".hookschool/workspace.json"


@dataclass(frozen=True)
class _Marker:
    course_id: str
    course_folder: Path | None  # None for the built-in course, which moves with the program


def _read(root: Path) -> _Marker | None:
    path = root / MARKER
    if not path.is_file() or not (data := path.read_bytes()):
        return None
    try:
        fields = json.loads(data)
        if fields["format"] > FORMAT_VERSION:
            raise WorkspaceError(f"A newer hookschool made {root}. Upgrade to open it.")
        if fields["format"] == 1:
            return _Marker("hookschool", None)
        folder = fields["course_folder"]
        return _Marker(fields["course"], None if folder is None else root / folder)
    except (ValueError, LookupError, TypeError) as error:
        raise WorkspaceError(
            f"{path} is damaged. Delete it and run `hookschool init` on the workspace, "
            "with --course if it had one."
        ) from error


def remembered_course(root: Path) -> Course:
    """The course that a folder was laid out from. For a new folder, the built-in one."""
    root = root.resolve()
    marker = _read(root)
    if marker is None or marker.course_folder is None:
        return load_course()
    folder = marker.course_folder
    _refuse_inside(root, folder)
    if not (folder / "course.toml").is_file():
        raise WorkspaceError(
            f"The course of {root}, {marker.course_id}, is no longer in {folder}. Your work is "
            "safe. Run `hookschool init` on the workspace, with --course and its new folder."
        )
    course = load_course(folder)
    _refuse_another(root, marker, course)
    return course


def mark(root: Path, course: Course) -> None:
    """Make a folder a workspace of this course, unless it belongs to another."""
    folder = None if course.root == BUILT_IN else course.root
    if folder:
        _refuse_inside(root, folder)
    if marker := _read(root):
        _refuse_another(root, marker, course)
    fields = {
        "format": FORMAT_VERSION,
        "made_by": __version__,
        "course": course.id,
        "course_folder": str(folder) if folder else None,
    }
    data = json.dumps(fields).encode() + b"\n"
    if marker is None or (root / MARKER).read_bytes() != data:
        write_whole(root / MARKER, data)


def _refuse_another(root: Path, marker: _Marker, course: Course) -> None:
    if marker.course_id != course.id:
        raise WorkspaceError(
            f"{root} belongs to the course {marker.course_id}, and {course.root} holds "
            f"{course.id}. Give each course a workspace of its own: "
            "`hookschool start NEW_FOLDER --course DIR`."
        )


def _refuse_inside(root: Path, course_folder: Path) -> None:
    # A course is code, so a workspace that somebody sends must not be able to bring its own.
    if course_folder.resolve().is_relative_to(root):
        raise WorkspaceError(
            f"The course {course_folder} lies inside the workspace {root}. Keep it outside."
        )
