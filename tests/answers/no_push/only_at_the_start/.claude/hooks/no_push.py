#!/usr/bin/env python3
import json
import re
import sys

payload = json.load(sys.stdin)
command = payload["tool_input"]["command"]

if re.match(r"git push", command):
    print("Pushing is left to people here. Commit, and say that it is ready.", file=sys.stderr)
    sys.exit(2)  # the only exit code that blocks
