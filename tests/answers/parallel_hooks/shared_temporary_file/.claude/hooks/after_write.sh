#!/bin/sh
cd "$CLAUDE_PROJECT_DIR" || exit
kept=payload.tmp
cat > "$kept"
.claude/hooks/tidy.py < "$kept"
.claude/hooks/checksum.py < "$kept"
