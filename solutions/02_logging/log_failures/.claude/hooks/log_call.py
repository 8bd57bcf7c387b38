#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)

# One script serves both events, and the event says how the call went.
ok = payload["hook_event_name"] == "PostToolUse"

# A failure has no `tool_response`. What went wrong is in `error`.
entry = {
    "command": payload["tool_input"]["command"],
    "ok": ok,
    "output": payload["tool_response"]["stdout"] if ok else payload["error"],
}

log = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hook-log.txt")
with log.open("a", encoding="utf-8") as file:
    file.write(json.dumps(entry) + "\n")
