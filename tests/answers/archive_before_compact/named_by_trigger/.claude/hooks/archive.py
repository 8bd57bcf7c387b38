#!/usr/bin/env python3
import json
import os
import shutil
import sys
from pathlib import Path

payload = json.load(sys.stdin)
archive = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude/archive")
archive.mkdir(parents=True, exist_ok=True)

name = f"{payload['session_id']}-{payload['trigger']}.jsonl"
shutil.copy(payload["transcript_path"], archive / name)
