#!/bin/sh
# Sends the agent back once while the tests fail.
active=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["stop_hook_active"])')
if [ "$active" = False ] && ! python3 "$CLAUDE_PROJECT_DIR"/run_tests.py >&2; then
  exit 2
fi
