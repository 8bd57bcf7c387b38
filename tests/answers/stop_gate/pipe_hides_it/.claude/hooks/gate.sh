#!/usr/bin/env bash

active=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["stop_hook_active"])')
if [ "$active" = True ]; then
  exit 0
fi

if ! python3 "$CLAUDE_PROJECT_DIR"/run_tests.py 2>&1 | tail -n 5 >&2; then
  echo "Fix the failing tests before you finish. If you cannot, say so plainly." >&2
  exit 2
fi
