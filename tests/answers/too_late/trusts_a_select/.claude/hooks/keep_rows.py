#!/usr/bin/env python3
import json
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if "delete" in command.lower() and "select" not in command.lower():
    print("That is left to people.", file=sys.stderr)
    sys.exit(2)
