"""Read a course's files. Zips, Windows and some copies lose run bits, so `#!` stands for one."""

from collections.abc import Collection
from pathlib import Path

from hookschool.course.errors import CourseError
from hookschool.harness import File, Files, TreeRefused, read_tree


def course_file(data: bytes) -> File:
    return File(data, executable=data.startswith(b"#!"))


def course_files(folder: Path, not_executable: Collection[str] = ()) -> Files:
    try:
        files = read_tree(folder)
    except TreeRefused as refusal:
        raise CourseError(f"{folder}: {refusal}") from refusal
    return {
        name: File(file.data) if name in not_executable else course_file(file.data)
        for name, file in files.items()
    }
