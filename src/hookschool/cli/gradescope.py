"""`hookschool gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import CourseOption, Only, say
from hookschool.cli.release import AssignmentFile, set_work, with_secret
from hookschool.course import Homework
from hookschool.grading.points import in_points, points


def gradescope(
    out: Annotated[Path, typer.Argument(metavar="OUT.zip")],
    only: Only = None,
    course_folder: CourseOption = None,
    assignment: AssignmentFile = None,
) -> None:
    """Build a Gradescope autograder."""
    from hookschool.classroom.gradescope.autograder import build_autograder

    if assignment and not only:
        with_secret(assignment, course_folder)
    course, entries = set_work(assignment, course_folder, only)
    build_autograder(out, course, entries)
    total = course.assignment.automatic_total if isinstance(course, Homework) else len(entries)
    say(f"Upload {out} as the autograder of an assignment worth {points(total)} points.")
    if isinstance(course, Homework):
        for name, task in course.assignment.by_hand.items():
            say(f"Turn on manual grading, and add a question `{name}` of {in_points(task.points)}.")
        if quiz := course.assignment.quiz_points:
            say(f"! It leaves out the quiz, of {in_points(quiz)}. Only `grade` writes its sheets.")
