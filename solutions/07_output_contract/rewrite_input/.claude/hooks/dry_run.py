#!/usr/bin/env python3
import json
import sys

tool_input = json.load(sys.stdin)["tool_input"]
command = tool_input["command"]

if "./deploy.sh " in command:
    # Next to the script's name: at the end of the line, it could land on another command.
    dry_run = command.replace("./deploy.sh ", "./deploy.sh --dry-run ")
    answer = {
        "hookEventName": "PreToolUse",
        # It replaces the whole input, so the other fields have to come along.
        "updatedInput": {**tool_input, "command": dry_run},
        "additionalContext": "A hook made this a dry run. Nothing was deployed.",
        # No "allow": that would also approve whatever else is on the line.
    }
    print(json.dumps({"hookSpecificOutput": answer}))
