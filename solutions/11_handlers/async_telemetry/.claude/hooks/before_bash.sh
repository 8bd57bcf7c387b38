#!/bin/sh
# `async` applies to a whole handler, so telemetry has moved out into one of its own.
# The policy stays in the foreground: it can block only while Claude Code is waiting for it.
exec "$CLAUDE_PROJECT_DIR/.claude/hooks/policy.sh"
