#!/usr/bin/env python3
import json
import sys

try:
    import policy

    reason = policy.objection(json.load(sys.stdin)["tool_input"]["command"])
except Exception:
    reason = "The guard is broken."

if reason:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    print(json.dumps({"hookSpecificOutput": {**answer, "permissionDecisionReason": reason}}))
