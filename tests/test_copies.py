"""However the repository is copied, it gives a working course with the right starters."""

import os
import tempfile
import venv
import zipfile
from pathlib import Path

import pytest

from hookschool.course import load_course
from hookschool.harness import read_tree, write_tree
from installing import BORROWED
from support import BACK_ENDS, COURSE, REPO, need_program, need_sandbox, output_of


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


def install_in_place(copy):
    """As start.sh does, so that a run's worker is the copy's too. The dependencies are borrowed."""
    venv.create(copy / ".venv", symlinks=True)
    (packages,) = copy.glob(".venv/lib/*/site-packages")
    (packages / "course.pth").write_text(f"{copy / 'src'}\n{BORROWED}\n")
    return copy / ".venv/bin/python"


@pytest.mark.parametrize(
    "make_copy", [without_links, with_windows_line_endings, from_a_zip_without_run_bits]
)
def test_a_copy_works(make_copy, origin, tmp_path):
    copy, work = tmp_path / "copy", tmp_path / "work"
    make_copy(origin, copy)
    for script in ("start.sh", "tools/environment.sh"):
        assert (copy / script).read_bytes() == (REPO / script).read_bytes()
    program = install_in_place(copy)

    def python(*words):
        return output_of(program, *words, cwd=tmp_path)

    assert python("-c", "from hookschool.course import *; print(BUILT_IN)") == f"{copy}\n"
    python("-m", "hookschool", "init", work)
    course = load_course(copy)
    for entry in COURSE.entries:
        assert read_tree(work / entry.folder) == entry.starter
        assert course.find(entry.id).solution == entry.solution
    entry = course.find("first_hook")  # its solution runs a script of the starter
    write_tree(work / entry.folder, entry.solution)
    assert "passed" in python("-m", "hookschool", "check", entry.id, "--workspace", work)


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_a_copy_under_tmp_has_its_recipes_inside_a_run(origin, back_end, monkeypatch):
    """Bubblewrap covers the real /tmp, and Landlock lets Python list only what is shown."""
    monkeypatch.setenv("HOOKSCHOOL_SANDBOX", back_end)
    need_sandbox()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        copy = Path(folder, "copy")
        without_links(origin, copy)
        cell = "from hookschool.notebook import *; print(terminal({}, 'hookschool adopt'))"
        printed = output_of(install_in_place(copy), "-c", cell, cwd=folder)
    assert "no-force-push" in printed
    assert "(exit code 0)" in printed
