#!/usr/bin/env python3
import json
import sys

try:
    from policy import objection

    payload = json.load(sys.stdin)
    reason = objection(payload["tool_input"].get("command", ""))
except Exception as error:
    reason = f"The guard could not check this call ({error!r}). Ask the user to repair it."

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
