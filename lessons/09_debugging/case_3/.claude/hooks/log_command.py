#!/usr/bin/env python3
import json
import os
import sys
from pathlib import Path

with Path(os.environ["CLAUDE_PROJECT_DIR"], ".claude/commands.log").open("a") as log:
    print(json.load(sys.stdin)["tool_input"]["command"], file=log)
