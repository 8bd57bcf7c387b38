"""Real projects on disk, each with a home of its own, and cases run on them."""

import json
import os
import subprocess
from functools import reduce
from pathlib import Path
from unittest import mock

from hookschool.harness import combine, overlay, write_tree
from hookschool.project import open_project
from hookschool.render.cases import details_text
from hookschool.testing import StandIn, run_cases

_GIT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


def lay_out(folder, files):
    """Names that start with `~/` go to the home. Returns the project, which lies inside it."""
    home = Path(folder, "home")
    root = home / "code/my app"
    root.mkdir(parents=True)
    for name, file in overlay({}, files).items():
        write_tree(home if name[0] == "~" else root, {name.removeprefix("~/"): file})
    return root


def home_of(root):
    return next(folder for folder in root.parents if folder.name == "home")


def environment(root):
    kept = {name: os.environ[name] for name in ("PATH", "HOOKSCHOOL_SANDBOX") if name in os.environ}
    return {"HOME": str(home_of(root)), **kept}


def git(root, *words):
    author = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
    subprocess.run(["git", *author, *words], cwd=root, env=_GIT, check=True, capture_output=True)


def merged(*settings):
    return reduce(combine, settings)


def answer(event, **fields):
    """A shell command that prints these fields for an event."""
    return f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event, **fields}})}'"


def results_of(root, *cases, env=None, **options):
    with (
        mock.patch.dict(os.environ, environment(root) | (env or {}), clear=True),
        StandIn(open_project(root), **options) as stand_in,
    ):
        return run_cases(stand_in, cases)


def assert_passed(*results):
    for result in results:
        assert result.passed, f"{result.case.name}\n{details_text(result)}"


def state_of(folder):
    """All that a change to anything under a folder would alter."""
    return {path: path.lstat().st_ctime_ns for path in (folder, *folder.rglob("*"))}
