#!/usr/bin/env python3
import json
import sys

print("PreToolUse", json.load(sys.stdin)["tool_input"]["command"], file=sys.stderr)
