#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
project = Path(os.environ["CLAUDE_PROJECT_DIR"])
reports = project / ".claude/reports" / payload["session_id"]
reports.mkdir(parents=True, exist_ok=True)

if payload["hook_event_name"] == "SubagentStop":
    pass  # Keep this subagent's report in the `reports` folder.
else:
    pass  # Write summary.md from that folder.
