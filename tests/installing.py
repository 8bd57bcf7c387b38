"""The wheel, built and installed once for all the tests, in however many processes they run."""

import fcntl
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import REPO, output_of

BORROWED = Path(sysconfig.get_path("purelib"))


@dataclass(frozen=True)
class Installed:
    folder: Path

    @property
    def wheel(self):
        return next(self.folder.glob("*.whl"))

    @property
    def programs(self):
        return self.folder / "env/bin"

    @property
    def packages(self):
        return next(self.folder.glob("env/lib/*/site-packages"))

    def shell(self, script, cwd):
        """What these commands print, for a user who has the wheel and no checkout."""
        env = {**os.environ, "PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}"}
        env.pop("PYTHONPATH", None)
        return output_of("bash", "-ec", script, cwd=cwd, env=env)


def _install(installed):
    # By way of the sdist, as a release would be.
    output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", installed.folder, REPO)
    venv.create(installed.folder / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", installed.programs / "python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", "--no-index", installed.wheel], check=True)
    # The dependencies are borrowed. Python reads no .pth file there, so the checkout stays unseen.
    (installed.packages / "borrowed.pth").write_text(str(BORROWED))
    for name in ("claude_agent_sdk", "psutil"):  # the sandbox shows only this environment
        shutil.copytree(BORROWED / name, installed.packages / name)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    made = Installed(shared / "installed")
    with (shared / "installed.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (made.folder / "ready").exists():
            shutil.rmtree(made.folder, ignore_errors=True)
            _install(made)
            (made.folder / "ready").touch()
    return made
