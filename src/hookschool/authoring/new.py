"""Write a small working course, for its author to change."""

import re
from pathlib import Path

from hookschool.course import CourseError
from hookschool.course.run_bits import course_files
from hookschool.harness import overlay, walk, write_tree

_TEMPLATE = Path(__file__).with_name("template")


def new_course(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(walk(folder))):
        raise CourseError(f"{folder} is already in use. Name a new or an empty folder.")
    files = course_files(_TEMPLATE)
    words = re.findall(r"[a-z0-9]+", folder.resolve().name.lower())
    name = "-".join(words)[:50]
    if not name[:1].isalpha() or name == "hookschool":  # that is the built-in course's
        name = f"course-{name}".rstrip("-")
    manifest = files["course.toml"].text.replace("my-course", name)
    write_tree(folder, overlay(files, {"course.toml": manifest}))
