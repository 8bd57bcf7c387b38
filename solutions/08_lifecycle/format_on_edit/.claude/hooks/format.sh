#!/usr/bin/env bash
# The matcher in the settings is now Edit|Write, since new files need formatting too.
file=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["file_path"])')

# The quotes keep a name with spaces in one piece. tidy.py complains on stderr and exits 1,
# which the model would never hear, so a failure is turned into exit 2.
case "$file" in
  *.json) python3 "$CLAUDE_PROJECT_DIR"/tidy.py "$file" || exit 2 ;;
esac
