"""Read a course from its folder."""

import tomllib
from pathlib import Path
from typing import Any

from hookschool.course.contents import LESSON_MANIFEST, Course, Entry, Lesson, Part

MANIFEST = "course.toml"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package. In a checkout, the checkout is the course.
BUILT_IN = _PACKAGE / "built_in" if (_PACKAGE / "built_in").is_dir() else _PACKAGE.parents[1]


def load_course(folder: Path | None = None) -> Course:
    """By default, the built-in one."""
    root = (folder or BUILT_IN).resolve()
    about = _read(root / MANIFEST)
    parts = tuple(
        Part(part["title"], tuple(_lesson(root, name) for name in part["lessons"]))
        for part in about["part"]
    )
    return Course(about["id"], about["title"], root, parts)


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _lesson(root: Path, name: str) -> Lesson:
    path = root / "lessons" / name
    about = _read(path / LESSON_MANIFEST)
    entries = tuple(
        Entry(
            id=exercise,
            lesson_id=name,
            starter_path=path / exercise,
            solution_path=root / "solutions" / name / exercise,
            grader_path=root / "graders" / name / f"{exercise}.py",
        )
        for exercise in about["exercises"]
    )
    return Lesson(name, about["title"], about["summary"], about["minutes"], entries, path)
