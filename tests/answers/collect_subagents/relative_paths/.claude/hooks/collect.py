#!/usr/bin/env python3
import json
import sys
from pathlib import Path

payload = json.load(sys.stdin)
store = Path("reports.json")
reports = json.loads(store.read_text()) if store.exists() else {}
if payload["hook_event_name"] == "Stop":
    Path("summary.md").write_text("\n".join(reports.values()))
elif payload["agent_type"]:
    reports[payload["agent_id"]] = payload["last_assistant_message"]
    store.write_text(json.dumps(reports))
