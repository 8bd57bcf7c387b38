"""The file that makes a folder a workspace, and says which course it belongs to."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from hookschool import __version__
from hookschool.course import BUILT_IN, Course, Homework, load_assignment, load_course
from hookschool.course.assignment import MadeFor
from hookschool.course.handout import load_handout
from hookschool.harness import write_whole
from hookschool.manifests import Damaged, Newer, read_stored
from hookschool.workspace.errors import WorkspaceError

FORMAT_VERSION = 2
MARKER = ".hookschool/workspace.json"


@dataclass(frozen=True)
class _Stored:
    format: int
    course: str = ""
    course_folder: str | None = None
    made_for: MadeFor | None = None
    assignment_path: str | None = None

    def __post_init__(self) -> None:
        if (self.format > 1 and not self.course) or (self.made_for and not self.assignment_path):
            raise Damaged("it does not say where its course or assignment is")


@dataclass(frozen=True)
class _Marker:
    course_id: str
    course_folder: Path | None  # None for the built-in course, which moves with the program
    made_for: MadeFor | None = None
    assignment_path: Path | None = None  # the instructor's file, or the unpacked handout


def _read(root: Path) -> _Marker | None:
    path = root / MARKER
    if not path.is_file() or not (data := path.read_bytes()):
        return None
    try:
        stored = read_stored(data, _Stored, FORMAT_VERSION)
        places = (stored.course_folder, stored.assignment_path)
        folder, assignment = (root / place if place else None for place in places)
        made_for = stored.made_for.with_plain_ids() if stored.made_for else None
        return _Marker(stored.course or "hookschool", folder, made_for, assignment)
    except Newer:
        raise WorkspaceError(f"A newer hookschool made {root}. Upgrade to open it.") from None
    except Damaged as error:
        raise WorkspaceError(
            f"{path} is damaged. Delete it and run `hookschool init` on the workspace, "
            "with --course, or --assignment and --student, if it had them."
        ) from error


def remembered_course(root: Path) -> Course:
    """The course that a folder was laid out from. For a new folder, the built-in one."""
    root = root.resolve()
    marker = _read(root)
    if marker and marker.made_for and marker.assignment_path:
        return _remembered_homework(root, marker, marker.made_for, marker.assignment_path)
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


def remembered_made_for(root: Path) -> MadeFor | None:
    marker = _read(root)
    return marker.made_for if marker else None


def _remembered_homework(root: Path, marker: _Marker, made_for: MadeFor, path: Path) -> Homework:
    advice = "Your work is safe. Run `hookschool init` on the workspace, with --assignment."
    folder = marker.course_folder
    for code in filter(None, (path, folder)):
        _refuse_inside(root, code)
    if not path.exists():
        raise WorkspaceError(f"The assignment of {root} is no longer in {path}. {advice}")
    assignment = load_handout(path) if path.is_dir() else load_assignment(path, load_course(folder))
    homework = assignment.with_key(made_for.key).homework(made_for.student)
    _refuse_another(root, marker, homework)
    for entry in homework.entries:
        if difference := made_for.difference(entry):
            raise WorkspaceError(f"`{entry.id}`: {difference} {advice}")
    return homework


def mark(root: Path, course: Course) -> None:
    """Make a folder a workspace of this course, unless it belongs to another."""
    folder = None if course.root == BUILT_IN else course.root
    if folder:
        _refuse_inside(root, folder)
    if isinstance(course, Homework):
        _refuse_inside(root, course.assignment.path)
    if marker := _read(root):
        _refuse_another(root, marker, course)
    fields: dict[str, object] = {
        "format": FORMAT_VERSION,
        "made_by": __version__,
        "course": course.id,
        "course_folder": str(folder) if folder else None,
    }
    if isinstance(course, Homework):
        fields["made_for"] = asdict(course.made_for)
        fields["assignment_path"] = str(course.assignment.path)
    data = json.dumps(fields).encode() + b"\n"
    if marker is None or (root / MARKER).read_bytes() != data:
        write_whole(root / MARKER, data)


def _refuse_another(root: Path, marker: _Marker, course: Course) -> None:
    has = (marker.made_for.assignment, marker.made_for.student) if marker.made_for else None
    wanted = (course.assignment.id, course.student) if isinstance(course, Homework) else None
    if has != wanted:
        holds = "`{}` for the student `{}`".format(*has) if has else "the lessons of a course"
        raise WorkspaceError(
            f"{root} holds {holds}. Each course, assignment and student id needs a workspace "
            "of its own, so name a new folder."
        )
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
