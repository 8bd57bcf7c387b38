#!/usr/bin/env python3
import json
import sys


def decide(decision, reason):
    answer = {
        "hookEventName": "PreToolUse",  # without it, the whole answer is thrown away
        "permissionDecision": decision,
        "permissionDecisionReason": reason,
    }
    print(json.dumps({"hookSpecificOutput": answer}))


command = json.load(sys.stdin)["tool_input"]["command"]
print(f"checking {command}", file=sys.stderr)  # stdout is for the answer alone

if "push" in command and "--force" in command:
    decide("deny", "A forced push can erase other people's work. Rebase, then push normally.")
elif "push" in command:
    decide("ask", "The agent wants to push.")
