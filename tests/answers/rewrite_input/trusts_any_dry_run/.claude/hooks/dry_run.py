#!/usr/bin/env python3
import json
import sys

tool_input = json.load(sys.stdin)["tool_input"]
command = tool_input["command"]

if "./deploy.sh " in command and "--dry-run" not in command:
    dry_run = command.replace("./deploy.sh ", "./deploy.sh --dry-run ")
    answer = {
        "hookEventName": "PreToolUse",
        "updatedInput": {**tool_input, "command": dry_run},
        "additionalContext": "A hook made this a dry run. Nothing was deployed.",
    }
    print(json.dumps({"hookSpecificOutput": answer}))
