#!/usr/bin/env python3
import json
import sys

words = json.load(sys.stdin)["tool_input"]["command"].split()
answer = {}
if words[:2] == ["git", "push"]:
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
    if "--force" in words:
        answer = {"decision": "block", "reason": "Never force a push."}
print(json.dumps(answer, indent=2))
