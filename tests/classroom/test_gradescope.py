"""The autograder's two scripts, in the layout that Gradescope documents."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

from classes import NO_REASON, submission
from support import hookschool, need_program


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
    subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True)
    (packages,) = root.glob("source/venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(borrowed)
    assert (packages / "hookschool/built_in/graders/03_blocking/no_push.py").is_file()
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
