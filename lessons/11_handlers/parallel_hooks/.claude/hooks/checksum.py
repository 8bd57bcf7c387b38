#!/usr/bin/env python3
"""Add the file that the payload on stdin names to checksums.txt."""

import hashlib
import json
import os
import sys
from pathlib import Path

path = Path(json.load(sys.stdin)["tool_input"]["file_path"])
with Path(os.environ["CLAUDE_PROJECT_DIR"], "checksums.txt").open("a") as checksums:
    checksums.write(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")
