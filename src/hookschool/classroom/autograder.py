"""Build the zip that Gradescope runs. It carries this very copy of the course."""

import io
import re
import tarfile
from collections.abc import Sequence
from importlib.metadata import requires
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.packing import write_zip
from hookschool.course import Course, Entry
from hookschool.harness import File

_SCRIPTS = Path(__file__).with_name("autograder_files")
_FOR_LEARNERS_ONLY = re.compile(r"ipywidgets|jupyter|nb|watchfiles|.*extra ==")


def build_autograder(path: Path, course: Course, entries: Sequence[Entry]) -> None:
    needed = [line for line in requires("hookschool") or () if not _FOR_LEARNERS_ONLY.match(line)]
    files = {
        **{
            name: File((_SCRIPTS / name).read_bytes(), True)
            for name in ("setup.sh", "run_autograder")
        },
        "requirements.txt": File("\n".join([*needed, ""]).encode()),
        "exercises.txt": File("".join(f"{entry.id}\n" for entry in entries).encode()),
        "course.tar": File(_packed(course)),
    }
    write_zip(path, files)


def _packed(course: Course) -> bytes:
    """A tar, because starters need their run bits. Students' code could read the solutions."""

    def wanted(info: tarfile.TarInfo) -> tarfile.TarInfo | None:
        left_out = re.search(r"^hookschool/built_in$|__pycache__|\.ipynb", info.name)
        info.uid, info.gid, info.uname, info.gname = 0, 0, "", ""
        return None if left_out else info

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=True) as archive:
        archive.add(PACKAGE, "hookschool", filter=wanted)
        for name in ("course.toml", "lessons", "graders"):
            archive.add(course.root / name, f"hookschool/built_in/{name}", filter=wanted)
    return packed.getvalue()
