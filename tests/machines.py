"""The machines that people have, as far as this one can stand in for them."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

import hookschool
from support import REPO, lacking

IS_ROOT = os.geteuid() == 0
ORDINARY = 54321  # a user id that owns nothing

# As Docker's default profile: no namespace, and no hold on another process's descriptors.
IN_A_CONTAINER = """
import ctypes, errno, os, struct, sys
from hookschool.harness.sandbox import seccomp, syscalls
syscalls.NUMBERS["pidfd_getfd"] = 438
no = seccomp.refuse(errno.EPERM)
rules = [seccomp.Rule("unshare", no), seccomp.Rule("pidfd_getfd", no)]
rules += [seccomp.Rule("clone", no, 0, 0x10000000, 0x10000000)]
rules += [seccomp.Rule("clone3", seccomp.refuse(errno.ENOSYS))]
program = seccomp.program_for(rules)
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
syscalls.syscall("prctl", 38, 1, 0, 0, 0)
syscalls.syscall("seccomp", 1, 0, struct.pack("HP", len(program), ctypes.addressof(code)))
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


@dataclass(frozen=True)
class Machine:
    python: Path
    sandbox: str = ""
    user: int | None = None
    in_a_container: bool = False

    def run(self, *words, home, **env):
        prefix = ["-c", IN_A_CONTAINER] if self.in_a_container else []
        return subprocess.run(
            [self.python, *prefix, *map(str, words)],
            env={"PATH": os.defpath, "HOME": str(home), "HOOKSCHOOL_SANDBOX": self.sandbox, **env},
            cwd="/",
            user=self.user,
            group=self.user,
            extra_groups=[] if self.user else None,
            capture_output=True,
            text=True,
            check=False,
        )

    def hookschool(self, *words, **options):
        return self.run("-m", "hookschool", *words, **options)

    def hand_over(self, folder):
        if self.user:
            subprocess.run(["chown", "-hR", f"{self.user}:{self.user}", folder], check=True)


def _anybody_can_run(python):
    try:
        return subprocess.run([python, "-c", ""], user=ORDINARY, cwd="/").returncode == 0
    except OSError:
        return False


@pytest.fixture(scope="session")
def public_python():
    """An installation that every user can run. Root's own may lie in root's home."""
    if not IS_ROOT:
        yield Path(sys.executable)
        return
    name = f"python{sysconfig.get_python_version()}"
    bases = filter(_anybody_can_run, [f"{sys.base_prefix}/bin/{name}", f"/usr/bin/{name}"])
    base = next(bases, None) or lacking(f"no {name} that every user can run")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        subprocess.run([base, "-m", "venv", "--without-pip", f"{folder}/venv"], check=True)
        packages = Path(folder, "venv/lib", name, "site-packages")
        course = [REPO / n for n in ("course.toml", "lessons", "graders", "solutions", "recipes")]
        _copy([f"{sysconfig.get_path('purelib')}/."], packages)
        subprocess.run(["rm", "-rf", packages / "hookschool", *packages.glob("*.pth")], check=True)
        _copy([Path(hookschool.__file__).parent], packages)
        (packages / "hookschool/built_in").mkdir(exist_ok=True)
        _copy(course, packages / "hookschool/built_in")
        yield Path(folder, "venv/bin/python")


def _copy(sources, folder):
    """Links are quicker, but only work within one disk."""
    if subprocess.run(["cp", "-alf", *sources, folder], capture_output=True).returncode:
        subprocess.run(["cp", "-af", *sources, folder], check=True)


@pytest.fixture
def real():
    """A folder for real things. It is outside /tmp, of which every run gets its own."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o777)
        yield Path(folder).resolve()
