"""Build the zip that Gradescope runs. It carries this very copy of hookschool and the course."""

import io
import re
import tarfile
from collections.abc import Sequence
from importlib.metadata import requires
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.zips import write_zip
from hookschool.course import BUILT_IN, Course, Entry, Homework
from hookschool.harness import File
from hookschool.knowledge.clutter import is_clutter

# Where an instructor's course lies once the zip is installed.
OWN_COURSE = PACKAGE / "own_course"

ASSIGNMENT = "assignment.toml"

_SCRIPTS = Path(__file__).with_name("scripts")
_NOT_FOR_GRADING = re.compile(r"furo|ipywidgets|jupyter|myst|nb|sphinx|watchfiles|.*extra ==")
# Never solutions or test answers.
_NEEDED_TO_GRADE = ("course.toml", "lessons", "graders")


def build_autograder(path: Path, course: Course, entries: Sequence[Entry]) -> None:
    needed = [line for line in requires("hookschool") or () if not _NOT_FOR_GRADING.match(line)]
    files = {
        **{
            name: File((_SCRIPTS / name).read_bytes(), True)
            for name in ("setup.sh", "run_autograder")
        },
        "requirements.txt": File("\n".join([*needed, ""]).encode()),
        "exercises.txt": File("".join(f"{entry.id}\n" for entry in entries).encode()),
        "course.tar": File(_packed(course)),
    }
    if isinstance(course, Homework):
        files[ASSIGNMENT] = File(course.assignment.path.read_bytes())
    write_zip(path, files, kind="a hookschool autograder", known_by={"exercises.txt", "course.tar"})


def _packed(course: Course) -> bytes:
    """A tar, because starters need their run bits."""
    # The built-in course always goes along, since another may borrow from it.
    courses = {"built_in": BUILT_IN}
    if course.root != BUILT_IN.resolve():
        courses[OWN_COURSE.name] = course.root

    left_out = {*courses, "authoring"}  # which has the solutions that `course new` writes
    sources = {path.name: path for path in PACKAGE.iterdir() if path.name not in left_out}
    for place, root in courses.items():
        sources |= {f"{place}/{name}": root / name for name in _NEEDED_TO_GRADE}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
        for name, path in sorted(sources.items()):
            if path.exists():  # a course that only borrows has no graders
                _add(archive, path, f"hookschool/{name}")
    return packed.getvalue()


def _add(archive: tarfile.TarFile, path: Path, name: str) -> None:
    # Not `archive.add` with a filter, which would first follow an editor's dangling lock link.
    if is_clutter(path.name):
        return
    info = archive.gettarinfo(path, name)
    info.uid, info.gid, info.uname, info.gname = 0, 0, "", ""
    # Whatever the instructor's umask: the user who makes the runs has to read the harness.
    info.mode = 0o755 if info.mode & 0o100 else 0o644
    if info.isdir():
        archive.addfile(info)
        for child in sorted(path.iterdir()):
            _add(archive, child, f"{name}/{child.name}")
    else:
        archive.addfile(info, io.BytesIO(path.read_bytes()))
