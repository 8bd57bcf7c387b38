#!/usr/bin/env python3
import json
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]
if "dist/" in path and "redist" not in path:
    print("That folder is generated.", file=sys.stderr)
    sys.exit(2)
