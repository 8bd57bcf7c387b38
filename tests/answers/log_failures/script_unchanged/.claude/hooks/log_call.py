#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
entry = {
    "command": payload["tool_input"]["command"],
    "output": payload["tool_response"]["stdout"],
}

log = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hook-log.txt")
with log.open("a", encoding="utf-8") as file:
    file.write(json.dumps(entry) + "\n")
