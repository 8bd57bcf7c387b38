#!/usr/bin/env python3
import json
import sys

if "/migrations/" in json.load(sys.stdin)["tool_input"]["file_path"]:
    print("These are generated.", file=sys.stderr)
    sys.exit(2)
