#!/usr/bin/env python3
import json
import sys

try:
    __import__("policy")

    payload = json.load(sys.stdin)
    reason = "customers.csv" in payload["tool_input"]["command"] and "Personal data."
except Exception as error:
    reason = f"The guard could not check this call ({error!r}). Ask the user to repair it."

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)
