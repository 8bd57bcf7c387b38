#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
log = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hook-log.txt")
with log.open("w", encoding="utf-8") as file:
    file.write(json.dumps(payload) + "\n")
