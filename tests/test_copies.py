"""However the repository is copied, it gives a working course with the right starters."""

import os
import sys
import zipfile

import pytest

from hookschool.course import load_course
from hookschool.harness import read_tree, write_tree
from support import COURSE, REPO, need_program, output_of


def git(*words):
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}  # and none of the user's rules
    return output_of(
        need_program("git"), "-c", "user.name=a", "-c", "user.email=a", *words, env=env
    )


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """The checkout as it would be committed now, without its tests."""
    folder = tmp_path_factory.mktemp("origin")
    git("init", "--bare", folder)
    places = ("-C", REPO, f"--git-dir={folder}", f"--work-tree={REPO}")
    git(*places, "add", "--", ".", ":!tests")
    git(*places, "commit", "-m", "All")
    return folder


def without_links(origin, copy):
    git("clone", "-c", "core.symlinks=false", origin, copy)


def with_windows_line_endings(origin, copy):
    git("clone", "-c", "core.autocrlf=true", origin, copy)


def from_a_zip_without_run_bits(origin, copy):
    git("-C", origin, "archive", "--format=zip", "-o", f"{copy}.zip", "HEAD")
    with zipfile.ZipFile(f"{copy}.zip") as archive:
        archive.extractall(copy)
    assert not os.access(copy / "start.sh", os.X_OK)


@pytest.mark.parametrize(
    "make_copy", [without_links, with_windows_line_endings, from_a_zip_without_run_bits]
)
def test_a_copy_works(make_copy, origin, tmp_path):
    copy, work = tmp_path / "copy", tmp_path / "work"
    make_copy(origin, copy)
    for script in ("start.sh", "tools/environment.sh"):
        assert (copy / script).read_bytes() == (REPO / script).read_bytes()

    def python(*words):
        env = {**os.environ, "PYTHONPATH": str(copy / "src")}
        return output_of(sys.executable, *words, cwd=tmp_path, env=env)

    assert python("-c", "from hookschool.course import *; print(BUILT_IN)") == f"{copy}\n"
    python("-m", "hookschool", "init", work)
    course = load_course(copy)
    for entry in COURSE.entries:
        assert read_tree(work / entry.folder) == entry.starter
        assert course.find(entry.id).solution == entry.solution
    entry = course.find("first_hook")  # its solution runs a script of the starter
    write_tree(work / entry.folder, entry.solution)
    assert "passed" in python("-m", "hookschool", "check", entry.id, "--workspace", work)
