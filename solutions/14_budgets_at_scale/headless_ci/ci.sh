#!/bin/bash
[ "$HOOKSCHOOL_RUN" ] || { echo "By hand, this spends your account. Use hookschool check." >&2; exit 1; }

# Stop at the first failure. Without pipefail, the pipeline would have the status of `tee`.
set -eo pipefail

# This exits 1 after either cap or an API error, and has printed its result by then.
claude -p "Fix the spelling in NOTES.md." --allowedTools "Read,Edit" \
  --max-turns 5 --max-budget-usd 0.50 --output-format json | tee result.json

# A refused call is no error to Claude Code, so only the result tells of it.
python3 -c '
import json, sys
refused = [call["tool_name"] for call in json.load(sys.stdin)["permission_denials"]]
sys.exit(f"Refused: {refused}" if refused else 0)
' < result.json
