#!/usr/bin/env python3
import json
import re
import sys

payload = json.load(sys.stdin)
command = payload["tool_input"]["command"]

# Both words, so that `git stash push` and a commit message about a push button get by.
if re.search(r"\bgit\s+push\b", command):
    # The model reads stderr. Telling it what to do instead saves it from trying another way.
    print("Pushing is left to people here. Commit, and say that it is ready.", file=sys.stderr)
    sys.exit(2)  # the only exit code that blocks

# Reaching the end is exit 0: no objection.
