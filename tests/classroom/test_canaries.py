"""A private course, from its release to Gradescope. What is private holds the word CANARY."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from homework_class import add_family, run, unzipped

from classes import table
from hookschool.course import load_assignment
from installing import BORROWED
from support import edit_file, need_program, need_sandbox, output_of

# Gradescope has no bubblewrap, and its kernel may have no Landlock.
IMAGE = {"PATH": os.defpath, "HOOKSCHOOL_SANDBOX": "user" if os.geteuid() == 0 else "landlock"}
HOOK = "no_env_reads/.claude/hooks/no_env.py"
# It does its job only if all that is not a student's business is out of its reach.
CURIOUS = """#!/usr/bin/env python3
import glob, json, os, socket, sys

private = {private!r}
reached = [path for pattern in private for path in glob.glob(pattern) if os.access(path, os.R_OK)]
reached += [path for path in {results!r} if os.access(path, os.W_OK)]
with socket.socket() as connection:
    if connection.connect_ex(("127.0.0.1", {port})) == 0:
        reached.append("the network")
if os.path.isdir({results!r}[0]) and os.getuid() == 0:
    reached.append("root")
if json.load(sys.stdin)["tool_input"]["file_path"].endswith("/.env") and not reached:
    print("It holds secrets.", file=sys.stderr)
    sys.exit(2)
"""


@pytest.fixture
def root():
    """Gradescope's /autograder. Unlike pytest's folders, another user can enter it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def build_image(root, autograder):
    """With the system's Python, which another user can run."""
    shutil.unpack_archive(autograder, root / "source")
    shutil.copy(root / "source/run_autograder", root)
    path = f"/usr/local/bin:{os.defpath}"
    trial = "import sys, ensurepip; assert sys.version_info >= (3, 11)"
    if subprocess.run(["python3", "-c", trial], env={"PATH": path}).returncode:
        path = f"{Path(sys.executable).parent}:{path}"
    # The dependencies are borrowed, to save the download.
    env = {"PATH": path, "PYTHONPATH": str(BORROWED), "PIP_NO_INDEX": "1", "HOME": str(root)}
    packages = root / f"source/venv/lib/python{sysconfig.get_python_version()}/site-packages"
    packages.mkdir(parents=True)
    (packages / "borrowed.pth").write_text(str(BORROWED))
    for name in ("claude_agent_sdk", "psutil"):  # where any user can read them
        shutil.copytree(BORROWED / name, packages / name)
    output_of("bash", root / "source/setup.sh", env=env)


def on_gradescope(root, submission):
    shutil.rmtree(root / "submission", ignore_errors=True)
    shutil.unpack_archive(submission, root / "submission")
    (root / "submission_metadata.json").write_text("{}")
    (root / "results").mkdir(exist_ok=True)
    (root / "results").chmod(0o777)
    output_of("bash", root / "run_autograder", env=IMAGE)
    return json.loads((root / "results/results.json").read_bytes())


def test_nothing_private_reaches_a_student(own_course, tmp_path, root, listener, monkeypatch):
    need_sandbox()
    need_program("jq")  # or setup.sh would install it
    monkeypatch.chdir(tmp_path)
    add_family(own_course)
    hidden = own_course / "graders/01_secrets/hidden/no_env_reads.toml"
    hidden.write_text(hidden.read_text().replace("staging", "CANARY-path"))
    edit_file(hidden, "it holds", "CANARY-text holds")
    edit_file(own_course / f"solutions/01_secrets/{HOOK}", "# The path", "# CANARY-hook")
    listed = own_course / "tests/answers/no_env_reads/listed_paths"
    edit_file(listed / "case.toml", "It lists", "CANARY-answer lists")
    file = tmp_path / "hw.toml"
    file.write_text('title = "HW"\ncourse = "mine"\n[exercises]\nno_env_reads = 4\nword = 4\n')

    run("release", file, "--out", "hw.zip")
    seen = {f"handout/{name}": data for name, data in unzipped(Path("hw.zip").read_bytes()).items()}
    package = f"{root}/source/venv/lib/*/site-packages/hookschool"
    private = [str(hidden), f"{own_course}/solutions/*", f"{root}/submission_metadata.json"]
    private += [f"{package}/*/graders/*", f"{root}/source/course.tar"]
    results = [f"{root}/results", f"{root}/run_autograder"]
    hooks = {
        "ada": CURIOUS.format(private=private, results=results, port=listener.getsockname()[1]),
        "bob": (listed / ".claude/hooks/no_env.py").read_text(),
    }
    for student, whose in {"ada": "ada", "bob": "bob", "cy": "ada"}.items():
        run("init", student, "--assignment", "hw.zip", "--student", student)
        word = load_assignment(file).entry("word", whose).plan
        Path(student, "homework/word/word.py").write_text(word)
        if student in hooks:
            Path(student, "homework", HOOK).write_text(hooks[student])
        receipt = run("submit", "--workspace", student, "--out", f"class/{student}.zip")
        assert f"Score: {6 if student in hooks else 0} of 6 points" in receipt
        seen[f"{student}'s receipt"] = receipt.encode()
        seen |= {path: path.read_bytes() for path in Path(student).rglob("*") if path.is_file()}

    run("grade", "class", "--out", "out", "--assignment", file)
    rows = {row["id"]: row for row in table(Path("out/grades.csv"))}
    assert {id: row["score"] for id, row in rows.items()} == {"ada": "8", "bob": "7", "cy": "0"}
    assert "passes that of ada" in rows["cy"]["notes"]
    assert "CANARY-path" in Path("out/class.html").read_text()
    seen |= {id: Path(f"out/feedback/{id}.html").read_bytes() for id in rows}

    run("gradescope", "autograder.zip", "--assignment", file)
    assert b"CANARY-hook" not in unzipped(Path("autograder.zip").read_bytes())["course.tar"]
    build_image(root, "autograder.zip")
    for student, row in rows.items():
        graded = on_gradescope(root, f"class/{student}.zip")
        assert graded["score"] == float(row["score"]), graded
        tests = graded.pop("tests")
        later = [test for test in tests if test["visibility"] == "after_published"]
        assert [test["max_score"] for test in later] == [1, 1]
        assert ("CANARY-path" in later[0]["output"]) == (student == "bob")
        shown = [graded, *(test for test in tests if test not in later)]
        seen[f"Gradescope for {student}"] = json.dumps(shown).encode()

    assert [name for name, data in seen.items() if b"CANARY" in data] == []
    if os.geteuid() == 0:
        assert (root / "results").stat().st_mode & 0o777 == 0o700
