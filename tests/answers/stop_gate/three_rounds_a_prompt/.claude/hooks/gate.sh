#!/usr/bin/env bash
count="$CLAUDE_PROJECT_DIR/.claude/rounds"
if grep -q '"stop_hook_active":false'; then rm -f "$count"; fi
if output=$(python3 "$CLAUDE_PROJECT_DIR"/run_tests.py 2>&1); then
  exit 0
fi
echo again >> "$count"
if [ "$(wc -l < "$count")" -le 3 ]; then
  tail -n 5 <<<"$output" >&2
  exit 2
fi
