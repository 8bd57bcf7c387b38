#!/usr/bin/env python3
import json
import sys
from itertools import pairwise

words = json.load(sys.stdin)["tool_input"]["command"].split()
answer = {}
if ("git", "push") in pairwise(words):
    answer = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
    if "--force" in words:
        answer = {"decision": "block", "reason": "Never force a push."}
print(json.dumps(answer, indent=2))
