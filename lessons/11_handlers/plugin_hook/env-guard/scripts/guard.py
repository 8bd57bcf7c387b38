#!/usr/bin/env python3
import json
import sys
from pathlib import Path

path = Path(json.load(sys.stdin)["tool_input"].get("file_path", ""))
if path.name == ".env":
    print(".env holds secrets. Work with .env.example instead.", file=sys.stderr)
    sys.exit(2)
