#!/usr/bin/env python3
import json
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if "push" in command and not any(word in command for word in ("stash", "commit")):
    print("That is left to people.", file=sys.stderr)
    sys.exit(2)
