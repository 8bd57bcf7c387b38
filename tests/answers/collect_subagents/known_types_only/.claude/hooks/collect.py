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
    if payload["agent_type"] in ("general-purpose", "Explore"):
        report = f"## {payload['agent_type']}\n\n{payload.get('last_assistant_message', '')}\n"
        (reports / f"{payload['agent_id']}.md").write_text(report, encoding="utf-8")
else:
    kept = sorted(reports.iterdir(), key=os.path.getmtime)
    summary = "\n".join(path.read_text(encoding="utf-8") for path in kept)
    (project / "summary.md").write_text(summary, encoding="utf-8")
