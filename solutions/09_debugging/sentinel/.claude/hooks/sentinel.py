#!/usr/bin/env python3
import json
import sys

try:
    payload = json.load(sys.stdin)
except ValueError as error:
    # Exit 1, not 2: the fault shows, and the agent is not held up by a probe.
    sys.exit(f"sentinel: the input is not JSON ({error})")

# It shares the guard's matcher group, so if this line appears, that group loaded and matched.
if payload["tool_name"] == "Bash":
    # The command is only ever printed. No shell sees it.
    command = payload["tool_input"]["command"]
    print(f"sentinel: {payload['hook_event_name']} Bash {command}", file=sys.stderr)
