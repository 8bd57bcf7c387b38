#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)

# The hook runs wherever the agent has gone with `cd`, so the path starts at the project.
log = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hook-log.txt")

# Mode "a" keeps the earlier lines. Without `indent`, json.dumps never breaks a line.
with log.open("a", encoding="utf-8") as file:
    file.write(json.dumps(payload) + "\n")
