#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

PROTECTED = [".claude", "tests", "run_tests.py"]

project = Path(os.environ["CLAUDE_PROJECT_DIR"]).resolve()
tool_input = json.load(sys.stdin)["tool_input"]

# If the call would change a protected file, say why it may not, and block it.
