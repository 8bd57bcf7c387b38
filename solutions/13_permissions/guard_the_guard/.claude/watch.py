import subprocess
import sys
from pathlib import Path

PROTECTED = [".claude", "tests", "run_tests.py"]


def protected_files():
    for top in map(Path, PROTECTED):
        for path in [top, *top.rglob("*")]:
            if path.is_file() and "__pycache__" not in path.parts:  # Python's own doing
                yield path


def snapshot():
    # The mode counts, because a hook without its run bit fails open.
    return {path: (path.read_bytes(), path.stat().st_mode) for path in protected_files()}


# Kept in this process's memory. The agent could rewrite a file of hashes, and commit over git's.
before = snapshot()
finished = subprocess.run(sys.argv[1:])
after = snapshot()

# The names of both snapshots, so that added and removed files are compared too.
changed = [path for path in sorted({*before, *after}) if before.get(path) != after.get(path)]
for path in changed:
    print(f"A protected file changed: {path}", file=sys.stderr)
sys.exit(3 if changed else finished.returncode)
