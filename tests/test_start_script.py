"""`start.sh` on other people's machines, which a folder of made-up programs stands for."""

import shutil
import subprocess

import pytest

from support import REPO

RECORD = 'echo "${0##*/} $*" >> "$LOG"'
# As `python -m venv DIR` or `uv venv ... DIR`, it makes an environment whose Python only records.
MAKES_VENV = f"""{RECORD}
case " $* " in *" venv "*)
  for last; do :; done
  mkdir -p "$last/bin"
  [ -L "$last/bin/python" ] || cp "$RECORDER" "$last/bin/python"
esac"""
TOO_OLD = "exit 1"


class Laptop:
    def __init__(self, folder):
        self.bin, self.clone, self.log = folder / "bin", folder / "my clone", folder / "log"
        self.bin.mkdir()
        (self.clone / "tools").mkdir(parents=True)
        for name in ("start.sh", "tools/environment.sh", "pyproject.toml"):
            shutil.copy(REPO / name, self.clone / name)
        for name in ("cat", "cksum", "cp", "dirname", "mkdir", "rm"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.has({"recorder": RECORD, "uname": "echo Linux"})

    def has(self, programs):
        for name, body in programs.items():
            (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.bin / name).chmod(0o755)

    def start(self):
        self.log.write_text("")
        env = {"PATH": self.bin, "LOG": self.log, "RECORDER": self.bin / "recorder"}
        command = [shutil.which("bash"), self.clone / "start.sh"]
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        return done.returncode, done.stderr, self.log.read_text()


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path)


@pytest.mark.parametrize(
    ("programs", "advice"),
    [
        ({"uname": "echo Darwin", "python3": TOO_OLD}, "python.org/downloads/macos"),
        ({"uname": "echo Darwin", "python3": TOO_OLD, "brew": ""}, "brew install python@3.13"),
        ({"dnf": "", "python3": TOO_OLD}, "sudo dnf install python3.12"),
        ({"apt-cache": "", "python3": TOO_OLD}, "sudo apt install python3.11-venv"),
        ({"apt-cache": "exit 100", "apt-get": ""}, "sudo apt install python3-venv"),
        ({"apt-cache": "exit 100", "apt-get": "", "python3": TOO_OLD}, "uv/install.sh"),
        ({"uname": "echo MINGW64_NT-10.0", "python3": MAKES_VENV}, "WSL 2"),
    ],
)
def test_it_says_what_to_do_on_this_system(laptop, programs, advice):
    laptop.has(programs)
    code, said, ran = laptop.start()
    assert (code, ran) == (2, "")
    assert advice in said


@pytest.mark.parametrize(
    ("programs", "making"),
    [
        ({"uv": MAKES_VENV, "python3": TOO_OLD}, "uv venv --quiet --python 3.13"),
        ({"uv": MAKES_VENV, "python3": ""}, "uv venv --quiet --python python3"),
        ({"python3": TOO_OLD, "python3.12": MAKES_VENV}, "python3.12 -m venv"),
    ],
)
def test_it_installs_wheels_once_and_starts(laptop, programs, making):
    laptop.has(programs)
    code, _, ran = laptop.start()
    assert code == 0
    assert making in ran
    assert "--only-binary :all:" in ran
    assert ran.endswith("python -m hookschool start\n")
    assert laptop.start() == (0, "", "python -m hookschool start\n")


def test_an_install_that_failed_is_tried_again(laptop):
    laptop.has({"uv": f'{MAKES_VENV}\n[ "$1" = venv ]'})
    assert laptop.start()[0] == 1
    laptop.has({"uv": MAKES_VENV})
    assert "uv pip install" in laptop.start()[2]


def test_an_environment_whose_python_has_gone_is_made_afresh(laptop):
    (laptop.clone / ".venv/bin").mkdir(parents=True)
    (laptop.clone / ".venv/bin/python").symlink_to("/gone/python3")
    laptop.has({"python3": MAKES_VENV})
    assert laptop.start()[2].endswith("python -m hookschool start\n")
