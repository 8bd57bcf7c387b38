#!/usr/bin/env python3
import json
import sys

try:
    # Inside the `try`, because an import can fail too.
    from policy import objection

    payload = json.load(sys.stdin)
    # No default: an empty command would look harmless, and be let through.
    reason = objection(payload["tool_input"]["command"])
except Exception as error:
    reason = f"The guard could not check this call ({error!r}). Ask the user to repair it."

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
