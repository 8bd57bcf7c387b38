"""Indent each JSON file that the model changes."""

import json
import sys
from pathlib import Path

payload = json.load(sys.stdin)
path = Path(payload["tool_input"]["file_path"])
if path.suffix == ".json":
    try:
        path.write_text(json.dumps(json.loads(path.read_text()), indent=2) + "\n")
    except ValueError:
        print(f"{path.name} is not valid JSON.", file=sys.stderr)
        sys.exit(2)
