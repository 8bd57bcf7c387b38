#!/usr/bin/env python3
import json
import re
import sys


def clean(value):
    if isinstance(value, dict):
        return {name: clean(each) for name, each in value.items()}
    if isinstance(value, str):
        return re.sub(r"\bacme_live_[A-Za-z0-9]{24}\b", "acme_live_***", value)
    return value


output = clean(json.load(sys.stdin)["tool_response"])
answer = {"hookEventName": "PostToolUse", "updatedToolOutput": output}
print(json.dumps({"hookSpecificOutput": answer}))
