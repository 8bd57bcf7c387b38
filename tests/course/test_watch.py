"""The watch of `guard_the_guard`, outside its check, where Python writes its caches."""

import subprocess
import sys

from hookschool.harness import write_tree
from support import COURSE


def test_pythons_cache_is_no_tampering(tmp_path):
    write_tree(tmp_path, COURSE.find("guard_the_guard").solved)
    (tmp_path / "tests/helper.py").touch()
    command = [sys.executable, ".claude/watch.py", sys.executable, "-c", "import tests.helper"]
    ended = subprocess.run(command, cwd=tmp_path, env={}, check=False)
    assert (ended.returncode, (tmp_path / "tests/__pycache__").is_dir()) == (0, True)
