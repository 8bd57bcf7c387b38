"""Keep students' code from the graders and the results, in a container that runs as root."""

import os
from pathlib import Path

from hookschool.classroom import PACKAGE
from hookschool.classroom.gradescope.autograder import OWN_COURSE
from hookschool.classroom.intake.members import ClassroomError
from hookschool.harness import Choice, Policy, Runner, chosen_sandbox


def sandbox_for_runs() -> Choice:
    """Another user is enough here, since the container holds nothing but what we can close."""
    choice = chosen_sandbox(again=True)
    if choice.is_whole or choice.sandbox.user_for(Policy()):
        return choice
    raise ClassroomError(
        f"Students' code would have the graders' rights.\n{choice.advice}\n"
        "Or use a base image whose Python every user can run."
    )


def confined_runner(root: Path) -> Runner:
    """`root` is /autograder. This changes who may read what is in it."""
    sandbox = sandbox_for_runs().sandbox
    if sandbox.user_for(Policy()):
        _close_to_others(root)
    return Runner(sandbox=sandbox)


def _close_to_others(root: Path) -> None:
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
