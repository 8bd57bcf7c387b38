#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
entry = {
    "command": payload["tool_input"]["command"],
    "ok": "No such file" not in payload.get("error", ""),
}

log = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hook-log.txt")
with log.open("a", encoding="utf-8") as file:
    file.write(json.dumps(entry) + "\n")
