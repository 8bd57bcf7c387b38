#!/usr/bin/env python3
import json
import sys

from policy import objection

try:
    reason = objection(json.load(sys.stdin)["tool_input"]["command"])
except Exception:
    reason = "The guard could not read this call."

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
