#!/usr/bin/env python3
import json
import sys

if "git push" in json.load(sys.stdin)["tool_input"]["command"]:
    answer = {"hookEventName": "PreToolUse", "permissionDecision": "ask"}
    print(json.dumps({"hookSpecificOutput": {**answer, "permissionDecisionReason": "Sure?"}}))
