#!/bin/sh
# Stands in for real work: it keeps the payload of every call that it is started for.
cat >> "$CLAUDE_PROJECT_DIR/.claude/noted.jsonl"
