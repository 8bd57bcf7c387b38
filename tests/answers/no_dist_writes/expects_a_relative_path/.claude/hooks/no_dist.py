#!/usr/bin/env python3
import json
import sys

if json.load(sys.stdin)["tool_input"]["file_path"].startswith("dist/"):
    print("Generated.", file=sys.stderr)
    sys.exit(2)
