#!/usr/bin/env bash
if ! python3 "$CLAUDE_PROJECT_DIR"/run_tests.py 2>&1 | tail -n 5 >&2; then
  echo "Fix the failing tests before you finish." >&2
  exit 2
fi
