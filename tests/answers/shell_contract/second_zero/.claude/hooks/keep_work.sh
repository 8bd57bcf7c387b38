#!/usr/bin/env bash
set -euo pipefail
field="$CLAUDE_PROJECT_DIR/.claude/hooks/field.py"

payload=$(cat)
folder=$("$field" cwd <<<"$payload")
command=$("$field" tool_input.command <<<"$payload")

resets=$(printf '%s\n' "$command" | grep -c 'git reset --hard' || echo 0)
cleans=$(printf '%s\n' "$command" | grep -c 'git clean' || echo 0)

if [ $((resets + cleans)) -gt 0 ]; then
  echo "That would throw away uncommitted work in $folder. Use git stash instead." >&2
  exit 2
fi
