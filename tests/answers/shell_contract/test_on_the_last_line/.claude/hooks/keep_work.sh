#!/bin/sh
command=$("$CLAUDE_PROJECT_DIR/.claude/hooks/field.py" tool_input.command)
echo "$command" | grep -Eq 'git (reset --hard|clean)' && { echo 'Stash it instead.' >&2; exit 2; }
