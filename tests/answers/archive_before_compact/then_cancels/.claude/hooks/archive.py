#!/usr/bin/env python3
import json
import os
import shutil
import sys
import time
from pathlib import Path

payload = json.load(sys.stdin)
archive = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude/archive")
archive.mkdir(parents=True, exist_ok=True)

name = f"{payload['session_id']}-{time.time_ns()}.jsonl"
shutil.copy(payload["transcript_path"], archive / name)
sys.exit(2)
