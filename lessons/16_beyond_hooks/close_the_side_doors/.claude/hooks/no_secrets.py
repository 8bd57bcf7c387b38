#!/usr/bin/env python3
import json
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]
if "secret" in path or path.endswith(".pem"):
    print("That file is secret. Ask the user for what you need.", file=sys.stderr)
    sys.exit(2)
