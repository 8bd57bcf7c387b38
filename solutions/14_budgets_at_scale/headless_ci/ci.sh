#!/bin/bash
if [ -z "${HOOKSCHOOL_RUN:-}" ]; then
  echo 'Started by hand, this would spend your own account, and edit files without asking.' >&2
  echo 'To run it on the scripted model: hookschool check headless_ci' >&2
  echo 'To take it home: delete the `if` that tests HOOKSCHOOL_RUN.' >&2
  exit 1
fi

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
