#!/usr/bin/env python3
import json
import sys

words = json.load(sys.stdin)["tool_input"]["command"].split()
answer = {}
if ("git", "push") in zip(words, words[1:]):
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
    if "--force" in words:
        answer = {"decision": "block", "reason": "Never force a push."}
print(json.dumps(answer, indent=2))
