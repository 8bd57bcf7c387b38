#!/usr/bin/env bash
set -euo pipefail
field="$CLAUDE_PROJECT_DIR/.claude/hooks/field.py"

payload=$(cat)
folder=$(printf '%s' "$payload" | "$field" cwd)
command=$(printf '%s' "$payload" | "$field" tool_input.command)

case "$command" in
  *'git reset --hard'* | 'git clean -fd')
    echo "That would throw away uncommitted work in $folder. Use git stash instead." >&2
    exit 2
    ;;
esac
