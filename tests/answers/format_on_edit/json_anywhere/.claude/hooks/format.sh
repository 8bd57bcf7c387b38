#!/usr/bin/env bash
file=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["file_path"])')

case "$file" in
  *.json*) python3 "$CLAUDE_PROJECT_DIR"/tidy.py "$file" || exit 2 ;;
esac
