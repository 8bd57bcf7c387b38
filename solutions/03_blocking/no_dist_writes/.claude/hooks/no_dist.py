#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)

# The path arrives absolute. Cutting the project's own location off keeps the guard right for a
# teammate who has cloned it into a folder called dist.
path = Path(os.path.relpath(payload["tool_input"]["file_path"], os.environ["CLAUDE_PROJECT_DIR"]))

# Whole folder names, not a substring: `redist` and `distance.py` are none of our business.
if "dist" in path.parent.parts:
    print(f"{path} is build output. Change the source and build again.", file=sys.stderr)
    sys.exit(2)
