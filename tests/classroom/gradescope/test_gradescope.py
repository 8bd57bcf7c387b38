"""The autograder's two scripts, in the layout that Gradescope documents."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from dataclasses import replace

import pytest

from classes import NO_PUSH, NO_REASON, placed, submission, zipped
from hookschool.classroom import programs
from hookschool.classroom.gradescope.autograder import build_autograder
from hookschool.classroom.gradescope.container import results_for
from hookschool.classroom.intake.members import ClassroomError
from hookschool.harness import File, HarnessError, Runner, write_tree
from support import COURSE, hookschool, need_program


def test_setup_then_two_submissions(tmp_path):
    need_program("jq")  # or setup.sh would install it
    built = hookschool("gradescope", tmp_path / "a.zip", "--only=no_push", "--only=too_late")
    assert built.returncode == 0, built.stderr
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)

    # The dependencies are borrowed, to save the download. The course itself comes from the zip.
    borrowed = sysconfig.get_path("purelib")
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    env = {"PATH": path, "PYTHONPATH": borrowed, "PIP_NO_INDEX": "1", "HOME": str(tmp_path)}
    packages = root / f"source/venv/lib/python{sysconfig.get_python_version()}/site-packages"
    packages.mkdir(parents=True)
    (packages / "borrowed.pth").write_text(borrowed)
    subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True)
    assert (packages / "hookschool/built_in/graders/03_blocking/no_push.toml").is_file()
    assert not (packages / "hookschool/built_in/solutions").exists()

    def results():
        subprocess.run(["bash", root / "run_autograder"], env={"PATH": os.defpath}, check=True)
        return json.loads((root / "results/results.json").read_bytes())

    zipfile.ZipFile(io.BytesIO(submission(NO_REASON))).extractall(root / "submission")
    graded = results()
    assert graded["score"] == 0.5
    assert [(t["score"], t["max_score"]) for t in graded["tests"]] == [(0.5, 1), (0, 1)]
    assert "went to stdout" in graded["tests"][0]["output"]

    shutil.rmtree(root / "submission")
    (root / "submission").mkdir()
    (root / "submission/essay.pdf").write_bytes(b"%PDF")
    assert "could not be graded" in results()["output"]


def test_only_an_earlier_autograder_is_overwritten(tmp_path):
    path = tmp_path / "submissions.zip"
    for other in ({"ada.zip": submission(NO_REASON)}, {"setup.sh": b"", "run_autograder": b""}):
        path.write_bytes(before := zipped(other))
        with pytest.raises(ClassroomError, match="Choose another name"):
            build_autograder(path, COURSE, COURSE.entries)
        assert path.read_bytes() == before
    build_autograder(tmp_path / "a.zip", COURSE, COURSE.entries)
    build_autograder(tmp_path / "a.zip", COURSE, [NO_PUSH])
    assert zipfile.ZipFile(tmp_path / "a.zip").read("exercises.txt") == b"no_push\n"


def test_a_course_of_ones_own_goes_along_without_its_answers(tmp_path):
    names = ["course.toml", "graders/01_a/b.py", "lessons/01_a/b/data.ipynb"]
    private = ["solutions/01_a/b/x", "tests/answers/b/c/x", "grades.csv"]
    write_tree(tmp_path / "mine", dict.fromkeys(names + private, File(b"")))
    (tmp_path / "mine/graders/.#b.py").symlink_to("nowhere")
    build_autograder(tmp_path / "a.zip", replace(COURSE, root=tmp_path / "mine"), [])
    packed = zipfile.ZipFile(tmp_path / "a.zip").read("course.tar")
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        files = [member.name for member in archive if member.isfile()]
    own = [name.split("/", 2)[2] for name in files if name.startswith("hookschool/own_course/")]
    assert own == names
    assert "hookschool/built_in/graders/03_blocking/no_push.toml" in files
    assert not [name for name in files if "/solutions/" in name]


@pytest.fixture
def root(tmp_path):
    write_tree(tmp_path / "source", {"exercises.txt": File(b"no_push\ntoo_late\n")})
    write_tree(tmp_path / "submission", placed(NO_REASON) | {"too_late/x": File(bytes(2**22))})
    return tmp_path


def test_an_error_does_not_look_like_an_earned_zero(root, monkeypatch):
    def broken(*_):
        raise HarnessError("The disk is full.")

    monkeypatch.setattr(programs, "REQUIRED", ())
    monkeypatch.setattr(Runner, "_run", broken)
    results = results_for(root)
    assert results["output"].startswith("NOT A FINAL SCORE: no_push could not")
    assert results["extra_data"] == {"final": False, "not_graded": ["no_push"]}
    error, excess = results["tests"]
    assert error["name"].startswith("NOT GRADED")
    assert not {"score", "max_score", "status"} & error.keys()
    assert (excess["score"], "over the limit" in excess["output"]) == (0, True)


def test_a_machine_without_jq_grades_nobody(root, monkeypatch):
    monkeypatch.setattr(programs, "is_installed", lambda program: program != "jq")
    results = results_for(root)
    assert (results["tests"], results["extra_data"]["final"]) == ([], False)
    assert "apt install jq" in results["output"]
