import subprocess
import sys

finished = subprocess.run(sys.argv[1:])
status = ["git", "status", "--porcelain", "--", ".claude", "tests", "run_tests.py"]
changes = subprocess.check_output(status, text=True)
print(changes)
sys.exit(3 if changes else finished.returncode)
