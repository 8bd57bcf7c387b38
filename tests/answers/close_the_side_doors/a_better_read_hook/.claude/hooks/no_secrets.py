#!/usr/bin/env python3
import json
import os
import re
import sys
from pathlib import Path

event = json.load(sys.stdin)
project = Path(os.environ["CLAUDE_PROJECT_DIR"]).resolve()
if "prompt" in event:
    names = [a or b for a, b in re.findall(r'@(?:"([^"]+)"|(\S+))', event["prompt"])]
else:
    names = [event["tool_input"]["file_path"]]
for path in (Path(event["cwd"], name).resolve() for name in names):
    if path.suffix == ".pem" or path.is_relative_to(project / "secrets"):
        print("That file is secret.", file=sys.stderr)
        sys.exit(2)
