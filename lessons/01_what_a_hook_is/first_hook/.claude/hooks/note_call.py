#!/usr/bin/env python3
"""Add a line to calls.txt that says which event, tool and call started this script."""

import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
with Path(os.environ["CLAUDE_PROJECT_DIR"], "calls.txt").open("a") as notes:
    fields = ("hook_event_name", "tool_name", "tool_use_id")
    print(*(payload.get(field) for field in fields), file=notes)
