"""What `start` says and opens when it is run from another folder. Lab itself is not started."""

import os
import shlex
import sys

import pexpect
import pytest

START = """
import os, sys
from hookschool.cli import main
import hookschool.cli.start
os.execve = lambda *_: sys.exit(print("Lab opens", os.getcwd()))
sys.modules["hookschool.cli.start"].machine_problem = lambda: None
main()
"""


@pytest.fixture
def start_in(tmp_path):
    def start_in(name, answer=None):
        (tmp_path / name).mkdir(exist_ok=True)
        said = pexpect.run(
            shlex.join([sys.executable, str(script), "start"]),
            cwd=tmp_path / name,
            env={"HOME": str(tmp_path), "PATH": os.environ["PATH"]},
            events={r"\[Y/n\]": f"{answer}\n"},
            timeout=300,
        )
        return said.decode().replace(str(tmp_path.resolve()), "~")

    script = tmp_path / "start.py"
    script.write_text(START)
    return start_in


def test_another_folder_offers_the_earlier_workspace(start_in, tmp_path):
    first = start_in("a")
    assert "This is a new workspace" in first
    assert "[Y/n]" not in first

    assert "Lab opens ~/a/hookschool-work" in start_in("b", answer="")
    assert list((tmp_path / "b").iterdir()) == []

    declined = start_in("b", answer="n")
    assert "This is a new workspace" in declined
    assert "hookschool start ~/a/hookschool-work" in declined
    assert "Lab opens ~/b/hookschool-work" in declined

    again = start_in("a")
    assert ("new workspace" in again, "Lab opens ~/a/" in again) == (False, True)
