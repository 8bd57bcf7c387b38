#!/usr/bin/env python3
import json
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
print(f"checking {command}")

if "git push" in command and "--force" in command:
    print(json.dumps({"permissionDecision": "block"}))
else:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "allow"}
    print(json.dumps({"hookSpecificOutput": answer}))
