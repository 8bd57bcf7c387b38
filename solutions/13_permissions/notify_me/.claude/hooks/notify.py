#!/usr/bin/env python3
import json
import sys

payload = json.load(sys.stdin)

# Go by the type. The message is prose for people, and its words can change.
if payload["notification_type"] == "permission_prompt":
    # A hook has no terminal, so Claude Code writes this for it. `json.dumps` does the escaping.
    sequence = f"\x1b]9;{payload['message']}\x07"
    print(json.dumps({"terminalSequence": sequence}))
