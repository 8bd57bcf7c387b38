#!/usr/bin/env python3
import json
import re
import sys

payload = json.load(sys.stdin)

# The settings now run this on PreToolUse. There is no `tool_response` yet, so the guard has to
# judge what is asked for, not what came of it.
if re.search(r"\bdelete\s+from\b", payload["tool_input"]["command"], re.IGNORECASE):
    print("Orders are never deleted. Ask a person to cancel one.", file=sys.stderr)
    sys.exit(2)
