"""Send the model back, once, while the tests fail."""

import json
import os
import subprocess
import sys

if not json.load(sys.stdin)["stop_hook_active"]:
    command, project = ["python3", "-B", "run_tests.py"], os.environ["CLAUDE_PROJECT_DIR"]
    tests = subprocess.run(command, cwd=project, capture_output=True, text=True)
    if tests.returncode:
        print(f"The tests fail.\n{tests.stdout}{tests.stderr}", file=sys.stderr)
        sys.exit(2)
