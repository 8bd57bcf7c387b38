#!/usr/bin/env python3
import json
import re
import sys

# It lists what may appear, so `;`, `$(`, `>`, a line break and whatever we forgot all fail to fit.
# The separator is a real space, because `\s` would also take a line break.
LISTED = r"\./(test|lint)\.sh( [A-Za-z0-9_./-]+)*"

command = json.load(sys.stdin)["tool_input"]["command"]

# `fullmatch`, since the approval covers the whole line. There is no `else`: silence asks the user.
if re.fullmatch(LISTED, command):
    answer = {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
    print(json.dumps({"hookSpecificOutput": answer}))
