#!/usr/bin/env python3
import json
import string
import sys

PLAIN = set(string.ascii_letters + string.digits + "_-./")

program, *arguments = json.load(sys.stdin)["tool_input"]["command"].split(" ")
answer = {}
if program in ("./test.sh", "./lint.sh") and set("".join(arguments)) <= PLAIN:
    decision = {"behavior": "allow"}
    answer["hookSpecificOutput"] = {"hookEventName": "PermissionRequest", "decision": decision}
print(json.dumps(answer))
