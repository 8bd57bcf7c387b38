#!/usr/bin/env python3
import json
import sys

try:
    from policy import objection

    payload = json.load(sys.stdin)
    reason = objection(payload["tool_input"]["command"])
except Exception as error:
    reason = repr(error)

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
