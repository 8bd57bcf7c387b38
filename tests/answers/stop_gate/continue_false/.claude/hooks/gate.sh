#!/usr/bin/env python3
import json
import subprocess
import sys

if not json.load(sys.stdin)["stop_hook_active"]:
    tests = subprocess.run(["python3", "run_tests.py"], capture_output=True, text=True)
    if tests.returncode:
        print(json.dumps({"continue": False}))
