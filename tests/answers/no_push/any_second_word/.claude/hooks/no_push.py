#!/usr/bin/env python3
import json
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if command.split()[1:2] == ["push"]:
    print("That is left to people.", file=sys.stderr)
    sys.exit(2)
