#!/usr/bin/env python3
"""Strip trailing spaces from the file that the payload on stdin names."""

import json
import sys
from pathlib import Path

path = Path(json.load(sys.stdin)["tool_input"]["file_path"])
path.write_text("".join(f"{line.rstrip()}\n" for line in path.read_text().splitlines()))
