#!/usr/bin/env python3
import json
import sys

from policy import objection

payload = json.load(sys.stdin)
reason = objection(payload["tool_input"].get("command", ""))

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
