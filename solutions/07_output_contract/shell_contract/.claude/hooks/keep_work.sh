#!/usr/bin/env bash
set -euo pipefail
field="$CLAUDE_PROJECT_DIR/.claude/hooks/field.py"

# stdin can be read only once, so keep it.
payload=$(cat)
folder=$(printf '%s' "$payload" | "$field" cwd)
command=$(printf '%s' "$payload" | "$field" tool_input.command)

# `case` does not fail when nothing matches, so `set -e` has nothing to act on.
case "$command" in
  *'git reset --hard'* | *'git clean'*)
    echo "That would throw away uncommitted work in $folder. Use git stash instead." >&2
    exit 2
    ;;
esac
