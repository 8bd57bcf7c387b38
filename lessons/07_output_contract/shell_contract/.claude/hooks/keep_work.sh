#!/usr/bin/env bash
set -euo pipefail
field="$CLAUDE_PROJECT_DIR/.claude/hooks/field.py"

folder=$("$field" cwd)
command=$("$field" tool_input.command)

resets=$(printf '%s\n' "$command" | grep -c 'git reset --hard')
cleans=$(printf '%s\n' "$command" | grep -c 'git clean')

if [ $((resets + cleans)) -gt 0 ]; then
  echo "That would throw away uncommitted work in $folder. Use git stash instead." >&2
  exit 2
fi
