"""`hookschool gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import CourseOption, Only, say
from hookschool.course import load_course


def gradescope(
    out: Annotated[Path, typer.Argument(metavar="OUT.zip")],
    only: Only = None,
    course_folder: CourseOption = None,
) -> None:
    """Build a Gradescope autograder."""
    from hookschool.classroom.autograder import build_autograder

    course = load_course(course_folder)
    entries = course.select(only or [])
    build_autograder(out, course, entries)
    say(f"Upload {out} as the autograder of an assignment worth {len(entries)} points.")
