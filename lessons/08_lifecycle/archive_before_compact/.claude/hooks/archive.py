#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
archive = Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude/archive")
