#!/usr/bin/env python3
import json
import re
import sys

KEY = re.compile(r"acme_live_[A-Za-z0-9]{24}")

response = json.load(sys.stdin)["tool_response"]

# Each tool keeps its text in another field. As JSON they are all one string, and neither the key
# nor the marker holds a character that JSON escapes, so the shape survives the round trip.
text, count = KEY.subn("[redacted]", json.dumps(response))

# Output with no key in it is left alone, for other hooks to rewrite if they wish.
if count:
    answer = {"hookEventName": "PostToolUse", "updatedToolOutput": json.loads(text)}
    print(json.dumps({"hookSpecificOutput": answer}))
