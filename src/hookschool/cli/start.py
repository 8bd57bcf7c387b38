"""`hookschool start` and `init`."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from hookschool import workspace
from hookschool.cli.common import CourseOption, complain, say
from hookschool.cli.recent import note_opened, recent_workspaces
from hookschool.cli.release import with_secret
from hookschool.course import START_PAGE, Assignment, Course, Homework, load_course
from hookschool.course.assignment import MAX_ID_LENGTH, is_an_id, plain_id
from hookschool.diagnosis import machine_problem
from hookschool.harness import chosen_sandbox, write_tree
from hookschool.workspace import DEFAULT_NAME, Workspace, WorkspaceError
from hookschool.workspace.journal import tell_board
from hookschool.workspace.marker import MARKER, remembered_made_for
from hookschool.workspace.plan import Action, Update

LAB_CONFIG = Path(__file__).with_name("lab_config")

HEADINGS: dict[Action, str] = {
    "updated": "Brought up to date:",
    "carried_over": "Brought up to date, with your cells carried over:",
    "answer_kept": "The starter has changed, and your answer is kept. Check it again, or reset it:",
    "moved": "Moved to another lesson, with your work:",
    "mended": "Cut off or unreadable, and written afresh:",
}

AssignmentOption = Annotated[
    Path | None,
    typer.Option("--assignment", metavar="FILE", help="The handout that your instructor gave you."),
]
StudentOption = Annotated[
    str | None, typer.Option("--student", metavar="ID", help="Your student id, for an assignment.")
]


def init(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR")] = None,
    course: CourseOption = None,
    assignment_file: AssignmentOption = None,
    student: StudentOption = None,
    solved: Annotated[
        bool, typer.Option("--solved", help="For an instructor: lay the solutions over the tasks.")
    ] = False,
) -> None:
    """Lay out a workspace, or bring one up to date. Your work is kept."""
    assignment = _assignment(assignment_file, course)
    if solved and (assignment is None or assignment.path.is_dir()):
        raise WorkspaceError("--solved needs --assignment, with the instructor's .toml file.")
    if solved and assignment and not assignment.seeding.shows_solutions:
        raise WorkspaceError("--solved needs the `secret` that the handout was released with.")
    folder = folder or _default_folder(assignment)
    here, update = _lay_out(folder, _course(folder, course, assignment, student))
    if solved:
        _solve(here)
    say(f"{here.root} is ready ({update.added} files added).")


def _assignment(path: Path | None, course_folder: Path | None) -> Assignment | None:
    if path is None:
        return None
    from hookschool.classroom.student.handouts import is_handout, open_handout

    if is_handout(path):
        return open_handout(path)
    return with_secret(path, course_folder)


def _default_folder(assignment: Assignment | None) -> Path:
    if assignment is None:
        return Path(DEFAULT_NAME)
    return Path("-".join([*re.findall(r"\w+", assignment.id), "work"]))


def _course(
    folder: Path, course_folder: Path | None, assignment: Assignment | None, student: str | None
) -> Course:
    given = remembered_made_for(folder) if assignment or student is not None else None
    remembered = given.student if given else None
    if assignment is None:
        if student is not None and plain_id(student) != remembered:
            raise WorkspaceError("--student needs --assignment.")
        return load_course(course_folder) if course_folder else workspace.remembered_course(folder)
    id = remembered if student is None else plain_id(student)
    if id is None:
        raise WorkspaceError("Add --student with your student id, which picks your tasks.")
    if not is_an_id(id):
        raise WorkspaceError(f"--student needs 1 to {MAX_ID_LENGTH} characters, and no backtick.")
    if given and given.key == assignment.seeding.key:
        return assignment.homework(id)
    return (assignment.upcoming or assignment).homework(id)


def _solve(here: Workspace) -> None:
    entries = here.course.entries
    if own := [e for e in entries if here.files(e) not in (e.starter, e.solved)]:
        say(f"What was replaced is in {here.back_up(*(here.root / e.folder for e in own))}")
    for entry in entries:
        write_tree(here.root / entry.folder, entry.solution)


def _lay_out(folder: Path, course: Course) -> tuple[Workspace, Update]:
    here, update = workspace.lay_out(folder, course)
    for action, heading in HEADINGS.items():
        if names := [name for name, done in update.actions.items() if done == action]:
            say("\n  ".join([heading, *names]))
    if update.backup:
        say(f"What was replaced is in {update.backup}")
    if any(name.endswith(".ipynb") for name in update.actions):
        say("If one of these notebooks is open, choose File > Reload Notebook from Disk.")
    return here, update


def start(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DIR -- LAB_ARGS",
            help=f"The workspace (by default {DEFAULT_NAME}), and options for JupyterLab.",
        ),
    ] = None,
    course: CourseOption = None,
    assignment_file: AssignmentOption = None,
    student: StudentOption = None,
) -> None:
    """Open JupyterLab on the next unfinished lesson, laying out the workspace if need be."""
    lab_args = list(words or [])
    named = lab_args and not lab_args[0].startswith("-")
    assignment = _assignment(assignment_file, course)
    around = None if assignment else Workspace.around(Path.cwd())
    folder = Path(lab_args.pop(0)) if named else around or _default_folder(assignment)
    if not (named or around or course or assignment):
        folder = _earlier_if_wanted() or folder
    is_new = not (folder / MARKER).is_file()
    here, _ = _lay_out(folder, _course(folder, course, assignment, student))
    if problem := machine_problem():
        complain(f"{problem}\nThe lessons will open, but checks will fail until this is fixed.")
    tell_board(here)  # a reboot may have ended its sender with news undelivered
    say(_about_new(here.root) if is_new else f"Your work is kept in {here.root}")
    if not (choice := chosen_sandbox(again=True)).is_whole:
        say(
            f"! No sandbox works fully on this machine: {'; '.join(choice.faults)}. You can take "
            f"the course all the same, but run only code that you trust.\n{choice.advice}"
        )
    note_opened(here.root)
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={here.root}",
        f"--LabApp.default_url=/lab/tree/{_first_page(here)}",
        *(["--allow-root"] if os.geteuid() == 0 else []),
        *lab_args,
    ]
    env = {
        **os.environ,
        # For Lab's terminals.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
        "JUPYTER_CONFIG_PATH": _put_first(LAB_CONFIG, "JUPYTER_CONFIG_PATH"),
        "JUPYTER_PREFER_ENV_PATH": "1",  # or the user's own `python3` kernel would win
    }
    os.chdir(here.root)
    sys.stdout.flush()
    os.execve(sys.executable, command, env)


def _earlier_if_wanted() -> Path | None:
    """Only a question is sure to be read: Lab's log soon fills the terminal."""
    earlier = recent_workspaces()
    if not (earlier and sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    say(f"There is no workspace in this folder. You last worked in {earlier[0]}")
    wanted = typer.confirm("Open that one? No begins a new, empty one here", default=True)
    return earlier[0] if wanted else None


def _about_new(root: Path) -> str:
    lines = [f"! This is a new workspace, with nothing done yet. Your work is kept in {root}"]
    if others := [each for each in recent_workspaces() if each != root]:
        lines.append("Your earlier work is not in it. To open that, stop with Ctrl+C and run:")
        lines += [f"  {shlex.join(['hookschool', 'start', str(each)])}" for each in others]
        lines.append("The same folder can follow `start.sh`.")
    else:
        lines.append("If you began in another folder, stop with Ctrl+C and start from there.")
    return "\n".join(lines)


def _put_first(folder: Path, variable: str) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def _first_page(here: Workspace) -> str:
    if isinstance(here.course, Homework):
        return here.course.lessons[0].notebook
    entry = workspace.next_entry(here)
    return here.course.lesson_of(entry).notebook if entry else START_PAGE
