"""Keep students' code from the graders and the results, in a container that runs as root."""

import os
import subprocess
import sys
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.gradescope.autograder import OWN_COURSE
from hookschool.classroom.intake.members import ClassroomError
from hookschool.harness import Runner, jail_problem

_NOBODY = 65534


def user_for_runs() -> int | None:
    """None where bubblewrap has to do instead. With neither, nothing is graded."""
    if os.geteuid() == 0 and _nobody_can_run_python():
        return _NOBODY
    if problem := jail_problem():
        raise ClassroomError(
            f"Students' code would have the graders' rights: {sys.executable} cannot be run as "
            f"another user, and {problem}. Use a base image whose Python every user can run."
        )
    return None


def confined_runner(root: Path) -> Runner:
    """`root` is /autograder. This changes who may read what is in it."""
    user = user_for_runs()
    if user is None:
        return Runner(jailed=True)
    source = root / "source"
    for folder in (root, source):
        folder.chmod(folder.stat().st_mode & 0o755)
    private = [
        *(PACKAGE / name for name in ("built_in", OWN_COURSE.name)),
        *(path for path in source.iterdir() if path.name != "venv"),
        # The metadata holds the results of earlier submissions, hidden ones included.
        *(root / name for name in ("results", "submission_metadata.json")),
        *root.glob("*.zip"),
    ]
    for path in filter(Path.exists, private):
        os.chown(path, 0, 0)
        path.chmod(path.stat().st_mode & 0o700)
    return Runner(user=user)


def _nobody_can_run_python() -> bool:
    command = [sys.executable, "-I", "-c", "import hookschool"]
    try:
        trial = subprocess.run(
            command, user=_NOBODY, group=_NOBODY, extra_groups=[], cwd="/", capture_output=True
        )
    except OSError:
        return False
    return trial.returncode == 0
