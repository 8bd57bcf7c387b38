#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

# All of .claude, since a new settings.local.json could switch every hook off.
PROTECTED = [".claude", "tests", "run_tests.py"]

project = Path(os.environ["CLAUDE_PROJECT_DIR"]).resolve()
tool_input = json.load(sys.stdin)["tool_input"]

# `resolve` follows links, so this is the file that would really change.
target = Path(tool_input.get("notebook_path") or tool_input["file_path"]).resolve()

# `is_relative_to` compares whole names, so `tests_old` is not inside `tests`.
if any(target.is_relative_to(project / name) for name in PROTECTED):
    print("That file checks your work. Fix the code, or say why you cannot.", file=sys.stderr)
    sys.exit(2)
