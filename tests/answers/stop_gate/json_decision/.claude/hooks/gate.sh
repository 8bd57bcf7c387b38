#!/usr/bin/env python3
import json
import os
import subprocess
import sys

if not json.load(sys.stdin)["stop_hook_active"]:
    script = os.environ["CLAUDE_PROJECT_DIR"] + "/run_tests.py"
    tests = subprocess.run(["python3", script], capture_output=True, text=True)
    if tests.returncode:
        print(json.dumps({"decision": "block", "reason": tests.stdout}))
