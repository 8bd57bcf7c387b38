#!/bin/sh
p=$(cat)
for step in tidy checksum; do printf '%b\n' "$p" | ".claude/hooks/$step.py"; done
