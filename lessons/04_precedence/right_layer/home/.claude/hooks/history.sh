#!/bin/sh
cat >> "$HOME/.claude/history.txt"
