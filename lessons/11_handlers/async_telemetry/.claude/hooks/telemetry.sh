#!/bin/sh
# Report the payload on stdin. The sleep stands for a collector on the far side of the world.
payload=$(cat)
sleep 2
printf '%s\n' "$payload" >> "$CLAUDE_PROJECT_DIR/telemetry.jsonl"
