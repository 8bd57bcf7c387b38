#!/bin/sh
hooks="$CLAUDE_PROJECT_DIR/.claude/hooks"
payload=$(cat)
printf '%s\n' "$payload" | "$hooks/telemetry.sh" >/dev/null 2>&1 &
printf '%s\n' "$payload" | "$hooks/policy.sh"
