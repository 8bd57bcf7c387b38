#!/usr/bin/env python3
import json
import os
import subprocess
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]
if path.endswith(".json"):
    tidy = os.environ["CLAUDE_PROJECT_DIR"] + "/tidy.py"
    done = subprocess.run(["python3", tidy, path], capture_output=True, text=True)
    if done.returncode:
        print(json.dumps({"decision": "block", "reason": done.stderr}))
