#!/usr/bin/env python3
import json
import re
import sys

command = json.load(sys.stdin)["tool_input"]["command"]

if re.search(r"\brm\s+(-\w+\s+)*(-\w*[rR]|--recursive)", command):
    print("No recursive deletes. List what should go, and ask.", file=sys.stderr)
    sys.exit(2)
