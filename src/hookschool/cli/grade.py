"""`hookschool grade`."""

from pathlib import Path
from typing import Annotated

import typer

from hookschool.classroom.intake.members import ClassroomError
from hookschool.cli.common import CourseOption, Only, complain, progress_bar, say
from hookschool.cli.release import AssignmentFile, set_work
from hookschool.harness import UNCONFINED, is_shown, whole_sandbox

_ANONYMOUS = (
    "! The download is anonymous, and Canvas imports no grades for anonymous work until they are "
    "posted. So the roster is not filled in. Enter the grades in SpeedGrader, or post the "
    "assignment's grades and download it again."
)


def grade(
    source: Annotated[Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or a zip.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    only: Only = None,
    course_folder: CourseOption = None,
    assignment: AssignmentFile = None,
    show_hidden: Annotated[
        bool, typer.Option("--show-hidden", help="Put hidden criteria on the feedback pages.")
    ] = False,
    roster_file: Annotated[
        Path | None,
        typer.Option("--roster", metavar="FILE", help="Your Canvas or Moodle export, to fill in."),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column for the grades.")] = None,
    groups_file: Annotated[
        Path | None,
        typer.Option("--groups", metavar="FILE", help="Canvas's list of groups, for group work."),
    ] = None,
    replace_grades: Annotated[
        bool, typer.Option("--replace-grades", help="Replace grades that are in the roster.")
    ] = False,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 to those who handed nothing in.")
    ] = False,
    renew_sheets: Annotated[
        bool, typer.Option("--renew-sheets", help="Make new quiz sheets for replaced uploads.")
    ] = False,
    forget_earlier: Annotated[
        bool, typer.Option("--forget-earlier", help="Drop the results of earlier runs in --out.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Runs at once. By default, the cores.")
    ] = None,
    unsafe: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Grade a class. Run again, it grades only what has changed."""
    from hookschool.classroom.intake.download import students_in
    from hookschool.classroom.ledger.results_folder import ResultsFolder
    from hookschool.classroom.lms.roster_file import read_roster
    from hookschool.classroom.programs import insist_on_programs
    from hookschool.classroom.summary import summary
    from hookschool.classroom.whole_class import Request, grade_class

    course, entries = set_work(assignment, course_folder, only)
    if not roster_file and (groups_file or replace_grades or zero_missing):
        raise ClassroomError("--groups, --replace-grades and --zero-missing need --roster.")
    roster = read_roster(roster_file, groups_file, column) if roster_file else None
    inputs = [path for path in (roster_file, groups_file, assignment) if path]
    sandbox = UNCONFINED if unsafe else whole_sandbox("Students' code")
    if not unsafe:
        secrets = (path for entry in entries for path in (entry.grader_path, entry.solution_path))
        _insist_on_hiding([source, out, *inputs, course.root, *secrets])
    insist_on_programs()
    if out.resolve() == source.resolve():
        raise ClassroomError("--out is the folder of submissions. Give the results their own.")
    known = roster.knows if roster else None
    with students_in(source, course, leave_out=[out, *inputs], known=known) as students:
        if not students:
            raise ClassroomError(f"{source} holds no submissions.")
        if roster:
            roster.insist_on_same_system(student.sender for student in students)
            if all(student.sender.is_anonymous for student in students):
                say(_ANONYMOUS)
                roster = None
        request = Request(
            course,
            entries,
            roster,
            column,
            replace_grades,
            forget_earlier,
            jobs,
            sandbox,
            show_hidden,
            zero_missing,
            renew_sheets,
        )
        with progress_bar("Grading", len(students)) as advance:
            folder = ResultsFolder(out, [source, *inputs])
            graded = grade_class(students, request, folder, advance)
    for line in summary(graded, out):
        say(line)
    if graded.has_errors:
        complain("Some work could not be graded. Run `grade` on it again to retry it.")
        raise typer.Exit(1)


def _insist_on_hiding(private: list[Path]) -> None:
    for path in private:
        if is_shown(path.resolve()):
            raise ClassroomError(
                f"Students' code could read {path}, which lies among the system's or Python's "
                "files. Move it."
            )
