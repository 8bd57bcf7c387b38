"""`hookschool release`, and the option by which `grade` and `gradescope` take the same file."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.cli.common import CourseOption, say
from hookschool.course import (
    QUIZ,
    Assignment,
    Course,
    CourseError,
    Entry,
    load_assignment,
    load_course,
)
from hookschool.grading.points import in_points, points

AssignmentFile = Annotated[
    Path | None,
    typer.Option(
        "--assignment", metavar="FILE.toml", help="Go by its exercises, points and hidden criteria."
    ),
]


def set_work(
    assignment_file: Path | None, course_folder: Path | None, only: list[str] | None
) -> tuple[Course, tuple[Entry, ...]]:
    if assignment_file is None:
        course = load_course(course_folder)
        return course, course.select(only or [])
    if only:
        raise CourseError("An assignment lists its own exercises, so leave out --only.")
    own = load_course(course_folder) if course_folder else None
    homework = load_assignment(assignment_file, own).homework()
    return homework, homework.entries


def with_secret(file: Path, course_folder: Path | None, handout: Path | None = None) -> Assignment:
    """For each command that makes something for students. `grade` never changes the file."""
    from hookschool.classroom.student.releasing import settle_secret

    course = load_course(course_folder) if course_folder else None
    for line in settle_secret(load_assignment(file, course), handout):
        say(line)
    return load_assignment(file, course)


def release(
    file: Annotated[Path, typer.Argument(metavar="ASSIGNMENT.toml")],
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write the handout.")],
    course_folder: CourseOption = None,
) -> None:
    """Write an assignment's handout, without solutions, hidden criteria or test answers."""
    from hookschool.classroom.student.handouts import write_handout
    from hookschool.classroom.student.releasing import release_cautions

    assignment = with_secret(file, course_folder, out)
    cautions = list(release_cautions(assignment, out))
    files = write_handout(assignment, out)
    say(f"{assignment.title}, {in_points(assignment.total)}:")
    for name, task in assignment.tasks.items():
        kind = "a variant each" if name in assignment.families else "the same for all"
        hidden = f", {points(task.hidden_points)} of them hidden" if task.hidden_points else ""
        say(f"  {name:<24} {in_points(task.points)}{hidden}; {kind}")
    for name, written in assignment.by_hand.items():
        say(f"  {name:<24} {in_points(written.points)}; marked by a person")
    if assignment.quiz_points:
        say(f"  {QUIZ:<24} {in_points(assignment.quiz_points)}; on paper, in class")
    if graders := [name for name in files if name.startswith("graders/")]:
        say("\n  ".join(["Beside the starters, students can read these files of yours:", *graders]))
    for caution in cautions:
        say(caution)
    say(f"Hand out {out}. Students run: hookschool start --assignment {out.name} --student ID")
