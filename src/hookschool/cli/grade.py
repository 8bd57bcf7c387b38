"""`hookschool grade`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from hookschool.classroom.intake.members import ClassroomError
from hookschool.cli.common import CourseOption, Only, complain, progress_bar, say
from hookschool.course import load_course
from hookschool.harness.system.jail import jail_problem

_HOW_TO_GET_A_SANDBOX = (
    "Install bubblewrap 0.8 or newer (`sudo apt install bubblewrap`). Ubuntu 24.04 also needs an "
    "AppArmor profile for it: see docs/grading.md. On macOS, grade in a Linux virtual machine. "
    "Only on a machine that you can throw away, add --no-sandbox."
)


def grade(
    source: Annotated[Path, typer.Argument(metavar="SUBMISSIONS", help="A folder or a zip.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the results.")],
    only: Only = None,
    course_folder: CourseOption = None,
    roster_file: Annotated[
        Path | None,
        typer.Option("--roster", metavar="FILE", help="Your Canvas or Moodle export, to fill in."),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column for the grades.")] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Runs at once. By default, the cores.")
    ] = None,
    unsafe: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Grade a class. Run again, it grades only what has changed."""
    from hookschool.classroom.intake.download import students_in
    from hookschool.classroom.lms.roster_file import read_roster
    from hookschool.classroom.reports.gradebook import write_gradebook
    from hookschool.classroom.reports.pages import write_class_page
    from hookschool.classroom.whole_class import NOT_ON_THE_ROSTER, grade_class

    course = load_course(course_folder)
    entries = course.select(only or [])
    roster = read_roster(roster_file, column, len(entries)) if roster_file else None
    upload = out / f"{roster.system.lower()}-upload.csv" if roster else None
    if not unsafe:
        _insist_on_a_sandbox(source, out, roster_file, course.root)
    if out.resolve() == source.resolve():
        raise ClassroomError("--out is the folder of submissions. Give the results their own.")
    with students_in(source, course, leave_out=[out, *filter(None, [roster_file])]) as students:
        if not students:
            raise ClassroomError(f"{source} holds no submissions.")
        with progress_bar("Grading", len(students)) as advance:
            graded = grade_class(
                students,
                course,
                entries,
                out,
                roster=roster,
                jobs=jobs,
                sandboxed=not unsafe,
                on_done=advance,
            )
    write_gradebook(out / "grades.csv", graded.rows, entries)
    write_class_page(out / "class.html", graded.rows, course, entries)

    for row in graded.rows:
        for remark in filter(None, (row.reason, *row.notes)):
            mark = "!" if remark in (row.reason, NOT_ON_THE_ROSTER) else "·"
            say(f"{mark} {' '.join(filter(None, (row.id, row.name)))}: {remark}")
    counts = ", ".join(
        f"{n} {status}" for status, n in Counter(r.status for r in graded.rows).items()
    )
    say(f"Students: {counts}. Answers run this time: {graded.fresh}.")
    say(f"Open {out / 'class.html'}. The grades are in {out / 'grades.csv'}.")
    if roster and upload:
        roster.write_filled(upload, graded.rows)
        title, out_of = roster.table[0][roster.column], roster.maximum or len(entries)
        say(f"Upload {upload} to {roster.system}. It fills `{title}`, out of {out_of:g}.")
    if any(row.status == "error" for row in graded.rows):
        complain("Some work could not be graded. Run the same command again to retry it.")
        raise typer.Exit(1)


def _insist_on_a_sandbox(*private: Path | None) -> None:
    from hookschool.harness.system.jail_view import is_shown

    if problem := jail_problem():
        raise ClassroomError(
            f"Students' code needs a sandbox, and {problem}.\n{_HOW_TO_GET_A_SANDBOX}"
        )
    for path in filter(None, private):
        if is_shown(path.resolve()):
            raise ClassroomError(f"Students' code could read {path}, a system folder. Move it.")
