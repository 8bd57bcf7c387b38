#!/usr/bin/env python3
import json
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]

if path.endswith(("project/.env", "api/.env")):
    print("That file holds secrets. Ask for the value that you need.", file=sys.stderr)
    sys.exit(2)
