#!/usr/bin/env python3
import json
import sys

payload = json.load(sys.stdin)

# Append the payload to the project's .claude/hook-log.txt, as one line of JSON.
