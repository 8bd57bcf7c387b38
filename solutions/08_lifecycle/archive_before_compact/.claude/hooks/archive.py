#!/usr/bin/env python3
# The settings give this hook no matcher, so it runs for both `manual` and `auto`.
import json
import os
import shutil
import sys
import time
from pathlib import Path

payload = json.load(sys.stdin)
archive = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude/archive")
archive.mkdir(parents=True, exist_ok=True)

# A session keeps its id when it is compacted, so the id alone would overwrite the last copy.
name = f"{payload['session_id']}-{time.time_ns()}.jsonl"
shutil.copy(payload["transcript_path"], archive / name)
