#!/bin/sh
hooks="$CLAUDE_PROJECT_DIR/.claude/hooks"

# stdin can be read once, and both steps need it. A variable belongs to this one process,
# so another copy of the hook cannot overwrite it as it could a file.
payload=$(cat)

# Order comes from being in one handler: the second line starts when the first has ended.
printf '%s\n' "$payload" | "$hooks/tidy.py" || exit
printf '%s\n' "$payload" | "$hooks/checksum.py"
