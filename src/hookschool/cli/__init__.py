"""The `hookschool` command. Each command imports what only it needs, to keep `check` quick."""

import io
import signal
import sys

import typer

from hookschool import __version__
from hookschool.classroom.intake.members import ClassroomError
from hookschool.cli import check, course, doctor, grade, gradescope, learn, live, start, submit
from hookschool.cli.common import complain
from hookschool.course import CourseError, UnknownName
from hookschool.doctor import CannotExamine
from hookschool.harness import HarnessError, TreeRefused, claude_version
from hookschool.workspace import WorkspaceError

_EXPECTED = (
    CannotExamine,
    ClassroomError,
    CourseError,
    HarnessError,
    OSError,
    TreeRefused,
    UnknownName,
    WorkspaceError,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for command in (
    start.start,
    start.init,
    check.check,
    learn.progress,
    learn.hint,
    learn.solution,
    learn.reset,
    live.live,
    doctor.doctor,
    submit.submit,
    grade.grade,
    gradescope.gradescope,
):
    app.command()(command)
app.add_typer(course.app, name="course")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hookschool {__version__}, Claude Code {claude_version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the versions."
    ),
) -> None:
    """Learn Claude Code hooks and Agent SDK budgets, graded offline on the real Claude Code."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has a tick
    try:
        app()
    except _EXPECTED as error:
        complain(str(error))
        sys.exit(2)
