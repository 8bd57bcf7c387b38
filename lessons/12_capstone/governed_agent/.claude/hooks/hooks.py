#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

payload = json.load(sys.stdin)
project = Path(os.environ["CLAUDE_PROJECT_DIR"])

# payload["hook_event_name"] says which job this is.
