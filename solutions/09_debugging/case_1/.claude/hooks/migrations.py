#!/usr/bin/env python3
import json
import sys
from pathlib import Path

path = Path(json.load(sys.stdin)["tool_input"]["file_path"])
# On stdout this line came before the JSON, and turned the whole answer into plain text.
print(f"Checking {path.name}", file=sys.stderr)

if "migrations" in path.parts:
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Migrations are generated. Change the schema instead.",
    }
    print(json.dumps({"hookSpecificOutput": decision}))
