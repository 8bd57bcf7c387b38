#!/bin/sh
# The viewer reloads when this file changes.
echo "$CLAUDE_PROJECT_DIR" > "$HOME/preview.txt"
