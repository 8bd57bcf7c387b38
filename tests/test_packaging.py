"""The wheel holds the whole course, and works away from the checkout."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support import REPO, need_program


def output_of(*command, cwd=REPO):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def place_in_wheel(name):
    return name.removeprefix("src/") if name.startswith("src/") else f"hookschool/built_in/{name}"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # By way of the sdist, as a release would be.
    output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_tracked_file_with_its_run_bit(wheel):
    listing = output_of(
        need_program("git"),
        "ls-files",
        "-sz",
        "src",
        "lessons",
        "solutions",
        "graders",
        "course.toml",
    )
    tracked = {
        place_in_wheel(line.split("\t")[1]): line.startswith("100755")
        for line in listing.split("\0")
        if line.startswith("100")
    }
    with zipfile.ZipFile(wheel) as archive:
        packed = {
            each.filename: bool(each.external_attr >> 16 & 0o100) for each in archive.filelist
        }
    assert len(tracked) > 100
    assert {name: packed.get(name) for name in tracked} == tracked


def test_the_installed_wheel_grades_an_exercise(wheel, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    output_of(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    # The dependencies are borrowed. Python reads no .pth file there, so the checkout stays unseen.
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = output_of(
        python, "-c", "import hookschool.course as c; print(c.BUILT_IN)", cwd=tmp_path
    )
    solutions = Path(where.strip(), "solutions")
    assert solutions.is_relative_to(packages.resolve())

    command = tmp_path / "env/bin/hookschool"
    output_of(command, "init", "work", cwd=tmp_path)
    output_of("cp", "-R", solutions / "03_blocking/no_push", tmp_path / "work/03_blocking")
    assert "no_push: passed" in output_of(command, "check", "no_push", cwd=tmp_path / "work")
