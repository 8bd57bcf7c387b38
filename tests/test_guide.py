"""Follow docs/adding-an-exercise.md to the letter, in a copy of the checkout."""

import os
import re
import shutil
import subprocess
import sys

from hookschool.harness import overlay, write_tree
from support import REPO


def test_the_guides_exercise_passes_the_tests_that_every_exercise_must(tmp_path):
    for folder in ("src", "lessons", "solutions", "graders", "tests"):
        shutil.copytree(REPO / folder, tmp_path / folder, symlinks=True)
    for name in ("pyproject.toml", "course.toml"):
        shutil.copy(REPO / name, tmp_path)
    guide = (REPO / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", guide, re.MULTILINE | re.DOTALL))
    write_tree(tmp_path, overlay({}, files))
    manifest = tmp_path / "lessons/03_blocking/lesson.toml"
    manifest.write_text(manifest.read_text().replace('"no_push"', '"no_push", "no_env_reads"'))
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "tests/course/test_exercises.py",
            "-k",
            "no_env_reads",
        ],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "src")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout
    assert "6 passed" in result.stdout
