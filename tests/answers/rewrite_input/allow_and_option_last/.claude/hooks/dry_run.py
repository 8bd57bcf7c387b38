#!/usr/bin/env python3
import json
import re
import sys

call = json.load(sys.stdin)["tool_input"]
call["command"], deploys = re.subn(r"\./deploy\.sh \w+", r"\g<0> --dry-run", call["command"])
if deploys:
    answer = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": call,
        "additionalContext": "That was a rehearsal.",
    }
    print(json.dumps({"hookSpecificOutput": answer}))
