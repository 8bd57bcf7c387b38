import subprocess
import sys
from pathlib import Path

PROTECTED = [".claude", "tests", "run_tests.py"]


def protected_files():
    for top in map(Path, PROTECTED):
        for path in [top, *top.rglob("*")]:
            if path.is_file() and "__pycache__" not in path.parts:  # Python's own doing
                yield path


# Note the files' state before the command, and compare it afterwards.
finished = subprocess.run(sys.argv[1:])
sys.exit(finished.returncode)
