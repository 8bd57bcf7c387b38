#!/usr/bin/env python3
import json
import sys
from pathlib import Path

path = Path(json.load(sys.stdin)["tool_input"]["file_path"])
print(f"Checking {path.name}")

if "migrations" in path.parts:
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Migrations are generated. Change the schema instead.",
    }
    print(json.dumps({"hookSpecificOutput": decision}))
