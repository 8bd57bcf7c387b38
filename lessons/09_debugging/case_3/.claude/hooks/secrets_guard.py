#!/usr/bin/env python3
import json
import sys
from pathlib import Path

if "secrets" in Path(json.load(sys.stdin)["tool_input"]["file_path"]).parts:
    print("Keys stay out of the conversation. Use the variable's name.", file=sys.stderr)
    sys.exit(2)
