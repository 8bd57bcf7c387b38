#!/usr/bin/env python3
"""Print one field of the JSON on stdin, as `jq -r` would: field.py tool_input.command"""

import json
import sys

text = sys.stdin.read()
if text.strip():
    value = json.loads(text)
    for key in sys.argv[1].split("."):
        value = value[key]
    print(value)
else:
    print("field.py: stdin was empty", file=sys.stderr)
